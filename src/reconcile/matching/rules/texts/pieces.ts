/** A word or a number of a hashed text. */
export interface Piece {
  isNumber: boolean;
  hash: string;
  /** As it was written. */
  length: number;
  /** For a number: its length without leading zeros. */
  digits: number;
  /** For a number that a space parts from the next: the hash of the two as one. */
  joined: string | undefined;
  /** The spaces and punctuation before it. */
  gap: string;
}

/** Reads what `hashedText` wrote. */
export function piecesOf(hashedText: string | null): Piece[] {
  const pieces: Piece[] = [];
  let gap = '';
  for (const part of hashedText?.split('|') ?? []) {
    if (part[0] !== 'w' && part[0] !== 'n') {
      gap = part;
      continue;
    }
    const [kind, length, hash = '', digits = 0, joined] = part.split(':');
    pieces.push({ isNumber: kind === 'n', hash, length: Number(length), digits: Number(digits), joined, gap });
    gap = '';
  }
  return pieces;
}
