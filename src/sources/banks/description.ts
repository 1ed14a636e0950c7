import type { Description } from './model.js';

/** A run of text between two of a bank's line breaks. */
export interface Piece {
  text: string;
  /** The break after it most likely falls inside a word. */
  runsOn: boolean;
}

/** Text that was broken into pieces, joined in the likelier way and in the other. */
export interface Joined {
  text: string;
  otherText: string;
}

/** What banks write where a payment has no reference. */
const PLACEHOLDER = /^(NONREF|NOT ?PROVIDED|N\/?A|[A-Z]REF\+?|0*)$/i;

export const unlessPlaceholder = (text: string | undefined): string | null =>
  text === undefined || PLACEHOLDER.test(text.trim()) ? null : text.trim();

export function joinPieces(pieces: readonly Piece[]): Joined {
  let [text, otherText] = ['', ''];
  for (const piece of pieces) {
    text += piece.runsOn ? piece.text : `${piece.text} `;
    otherText += piece.runsOn ? `${piece.text} ` : piece.text;
  }
  return { text, otherText };
}

export const tidy = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

export function describe(
  texts: readonly (Joined | string | undefined)[],
  counterpartyName: string | undefined,
  referenceFields: readonly (string | undefined)[],
): Description {
  const counterparty = tidy(counterpartyName ?? '') || null;
  const references = [...new Set(referenceFields.flatMap((field) => unlessPlaceholder(field) ?? []))];
  const joinedBy = (reading: keyof Joined): string =>
    tidy(texts.map((part) => (typeof part === 'object' ? part[reading] : part)).join(' '));
  const [text, otherText] = [joinedBy('text'), joinedBy('otherText')];
  const isNew = (part: string | null): boolean => part !== null && !` ${text} `.includes(` ${part} `);
  return {
    text: tidy([text, ...[...references, counterparty].filter(isNew)].join(' ')),
    otherText: otherText === text ? null : otherText,
    counterparty,
    references,
  };
}
