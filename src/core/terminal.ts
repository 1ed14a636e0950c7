// Text for a terminal.

import { styleText } from 'node:util';
import { groupDigits as count } from './digits.js';
import { exactJson } from './json.js';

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
export const printable = (text: string): string => spellOutInvisible(text.replace(/\p{Cc}/gu, speltOut));

export const printableLines = (text: string): string => text.split('\n').map(printable).join('\n');

export const spellOutInvisible = (text: string): string => text.replace(INVISIBLE, speltOut);

/** JSON may be shown on a terminal too. Its escapes change nothing for a program. */
export function printableJson(json: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(INVISIBLE, (character) => character.split('').map(escaped).join(''));
}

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

export function cell(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'object') return String(value);
  return exactJson(value);
}

export const describeRows = (columns: readonly string[], rows: readonly Record<string, unknown>[]): string =>
  table(
    columns,
    rows.map((row) => columns.map((name) => cell(row[name]))),
  );
