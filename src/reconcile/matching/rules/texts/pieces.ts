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

const PIECE = /([^|wn]*)\|?([wn]):(\d+):(\w+)(?::(\d+))?(?::(\w+))?\|?/g;

/** Reads what `hashedText` or `hashedName` wrote. */
export function piecesOf(hashed: string | null): Piece[] {
  const pieces: Piece[] = [];
  for (let found = PIECE.exec(hashed ?? ''); found; found = PIECE.exec(hashed ?? '')) {
    const [, gap = '', kind, length, hash = '', digits = 0, joined] = found;
    pieces.push({ isNumber: kind === 'n', hash, length: Number(length), digits: Number(digits), joined, gap });
  }
  return pieces;
}

/** The hash of a name's last word that is no initial. */
export const lastWordOf = (hashedName: string | null): string | undefined =>
  /(?<!w:1):(\w+)(?:\|w:1:\w+)*$/.exec(hashedName ?? '')?.[1];
