import { isAbsolute, relative } from 'node:path';
import { exactJson } from '../core/json.js';
import { printable, printableJson, spellOutInvisible } from '../core/terminal.js';
import { shellWord } from '../core/words.js';

export * from '../core/terminal.js';

export const printNote = (message: string): void => console.error(`note: ${printable(message)}`);

export const duration = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

export function shortPath(path: string): string {
  const short = relative('.', path);
  return short === '' || short.startsWith('..') || isAbsolute(short) ? path : short;
}

/** How to call daybook again on the same home. */
export const commandLine = (flags: { home?: string }, ...words: string[]): string =>
  ['daybook', ...words, ...(flags.home ? ['--home', flags.home] : [])].map(shellWord).join(' ');

/** Prints a command's result: as JSON for programs, or as paragraphs for people. */
export function print(flags: { json?: boolean }, value: unknown, paragraphs: () => string[]): void {
  if (flags.json) console.log(printableJson(exactJson(value)));
  else console.log(spellOutInvisible(paragraphs().filter(Boolean).join('\n\n')));
}
