import { isAbsolute, relative } from 'node:path';
import { styleText } from 'node:util';
import { groupDigits as count } from '../core/digits.js';

export { count };

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';

export function style(name: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && stream.hasColors() ? styleText(name, text, { validateStream: false }) : text;
}

/** Characters that cannot be seen, and can hide or reorder the text around them, such as a right-to-left override. */
const INVISIBLE = /[\p{Cf}\p{Zl}\p{Zp}\x7f-\x9f]/gu;

function speltOut(character: string): string {
  const code = (character.codePointAt(0) as number).toString(16);
  if (code.length <= 2) return `\\x${code.padStart(2, '0')}`;
  return code.length <= 4 ? `\\u${code.padStart(4, '0')}` : `\\u{${code}}`;
}

/** Text from a file must not be able to move the cursor, recolour the terminal or pass for other text. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, speltOut).replace(INVISIBLE, speltOut);

export const printableLines = (text: string): string => text.split('\n').map(printable).join('\n');

/** JSON may be shown on a terminal too. Its escapes change nothing for a program. */
export function printableJson(json: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(INVISIBLE, (character) => character.split('').map(escaped).join(''));
}

export const printNote = (message: string): void => console.error(`note: ${printable(message)}`);

export const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export const duration = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

export function shortPath(path: string): string {
  const short = relative('.', path);
  return short === '' || short.startsWith('..') || isAbsolute(short) ? path : short;
}

const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** How to call daybook again on the same home. */
export const commandLine = (flags: { home?: string }, ...words: string[]): string =>
  ['daybook', ...words, ...(flags.home ? ['--home', flags.home] : [])].map(shellWord).join(' ');

const FIGURE = /^(-?[\d,.]+( m?s|%)?)?$/;

/** Lays rows out under a header, with columns of figures aligned on the right. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const body = rows.map((row) => row.map(printable));
  const columns = header.map((title, index) => {
    const cells = body.map((row) => row[index] ?? '');
    const width = cells.reduce((widest, cell) => Math.max(widest, cell.length), title.length);
    return { width, isFigures: index > 0 && cells.every((cell) => FIGURE.test(cell)) };
  });
  const line = (cells: readonly string[]): string =>
    columns
      .map(({ width, isFigures }, index) => (cells[index] ?? '')[isFigures ? 'padStart' : 'padEnd'](width))
      .join('  ')
      .trimEnd();
  return [style('bold', line(header.map(printable))), ...body.map(line)].join('\n');
}

/** Prints a command's result: as JSON for programs, or as paragraphs for people. */
export function print(flags: { json?: boolean }, value: unknown, paragraphs: () => string[]): void {
  const withDigitsKept = (_key: string, item: unknown): unknown => (typeof item === 'bigint' ? String(item) : item);
  if (flags.json) console.log(printableJson(JSON.stringify(value, withDigitsKept)));
  else console.log(paragraphs().filter(Boolean).join('\n\n').replace(INVISIBLE, speltOut));
}
