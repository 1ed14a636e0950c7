import { groupDigits } from './digits.js';

const MAX_QUOTED_LENGTH = 80;
const MAX_LISTED = 30;

/** A file's text inside a message: short, and with control characters escaped. */
export function quoted(text: string): string {
  const short = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
  return JSON.stringify(short.toWellFormed()).replace(/[\p{Cc}\uFEFF]/gu, '\uFFFD');
}

export function someOf(names: readonly string[], most = 3): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

export const listed = (names: readonly string[]): string => someOf(names.map(quoted), MAX_LISTED);

export const counted = (count: number | bigint, noun: string): string =>
  `${count} ${noun}${Number(count) === 1 ? '' : 's'}`;

/** The same with its digits grouped, as in "1,200 rows". */
export const plural = (count: number, noun: string): string => `${groupDigits(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Quoted for a shell, unless it needs no quotes. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
