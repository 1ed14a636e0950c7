// A download that stops inside its last cell leaves a row of the right width, which would be read as if it were whole.
import { createReadStream, statSync } from 'node:fs';
import { exponentOf } from '../../../core/currencies.js';
import { quoted } from '../../../core/words.js';
import { readTail, writeScratch } from '../bytes.js';
import type { TableRequest } from '../model.js';
import { isCutShort } from './cut-cell.js';
import { type Header, isFilled } from './header.js';
import { END_OF_FILE } from './is-record.js';

/** A closing quote shows that a cell is whole, as a line end does. */
const WHOLE_ENDINGS = ['\n', '\r', '"', END_OF_FILE];
const LAST_ROWS_BYTES = 32 << 10;

export interface WholeRows {
  /** A copy of the file without its last row. */
  path: string;
  notice: string;
}

/** Nothing unless the file's last row was cut short. */
export async function withoutCutRow({ session, file }: TableRequest, header: Header): Promise<WholeRows | undefined> {
  if (WHOLE_ENDINGS.includes(readTail(file.path, 0, 1))) return undefined;
  const [, ...lines] = readTail(file.path, 0, LAST_ROWS_BYTES).split(/\r\n|\n|\r/);
  const last = lines.pop();
  if (last === undefined || header.below.length === 0 || !endsInCutCell(last, lines, header)) return undefined;

  let line = 1;
  const lineEnd = header.row.lineEnd.slice(-1);
  const end = statSync(file.path).size - Buffer.byteLength(last) - 1;
  async function* wholeRows(): AsyncGenerator<Buffer> {
    for await (const chunk of createReadStream(file.path, { end })) {
      line += chunk.toString('latin1').split(lineEnd).length - 1;
      yield chunk;
    }
  }
  const path = await writeScratch(session, wholeRows());
  const notice =
    `line ${line} was left out, because the file seems to be cut short there: it has no line end, and its cell in ` +
    `column ${quoted(header.row.cells.at(-1) ?? '')} stops sooner than the others; get the file again, or if the row ` +
    'is whole, add a line end';
  return { path, notice };
}

function endsInCutCell(last: string, linesAbove: readonly string[], { syntax, row, below }: Header): boolean {
  const width = row.cells.length;
  const cells = syntax.cells(last).map((cell) => cell.trim());
  const cell = cells.at(-1);
  // A row of another width is refused later, and so is one in a quote that is not closed or that is not UTF-8.
  const isBroken = last.split('"').length % 2 === 0 || last.includes('\uFFFD');
  if (cells.length !== width || isBroken || !isFilled(cell)) return false;

  const first = below.filter(({ lineEnd }) => lineEnd !== '').map((each) => each.cells);
  const isShort = below.at(-1)?.lineEnd === '';
  const rows = isShort ? first : [...first, ...linesAbove.map((line) => syntax.cells(line))];
  const others = rows
    .map((each) => (each.length === width ? each.at(-1)?.trim() : undefined))
    .filter(isFilled)
    .filter((other) => other !== row.cells.at(-1)?.trim());
  const exponents = cells.filter((each) => /^[A-Za-z]{3}$/.test(each)).map((code) => exponentOf(code.toUpperCase()));
  return isCutShort(cell, others, exponents.length > 0 ? Math.min(...exponents) : undefined);
}
