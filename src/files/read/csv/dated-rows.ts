// Finds a table by its dated rows, for files whose header may be in any language, or absent.
import { nameKey } from '../columns.js';
import type { CsvSyntax } from '../records.js';
import { looksLikeAmount, looksLikeDate, looksLikeNumber } from '../values/shapes.js';
import type { Header, Row } from './model.js';

/** A row with a date and, in another cell, a number. */
export const isDatedRow = (cells: readonly string[]): boolean =>
  cells.some((cell, index) => looksLikeDate(cell) && cells.some((other, at) => at !== index && looksLikeNumber(other)));

/** The first of the columns in which most rows have a date. */
function dateColumnOf(rows: readonly Row[]): number {
  const width = Math.max(...rows.map(({ cells }) => cells.length));
  const counts = Array.from(
    { length: width },
    (_, at) => rows.filter(({ cells }) => looksLikeDate(cells[at] ?? '')).length,
  );
  return counts.indexOf(Math.max(...counts));
}

/** Stands in for the header of a table that has none. It takes up no bytes. */
function absentHeader(first: Row, width: number): Row {
  return { bytes: '', lineEnd: '', line: first.line - 1, cells: Array(width).fill(''), filled: 0 };
}

/**
 * The header is a row of words with most of the dated rows below it: the one with most of the expected names, or else
 * the last of the widest. Nothing if no row is dated.
 */
export function headerAboveDatedRows(
  rows: readonly Row[],
  syntax: CsvSyntax,
  expected: ReadonlySet<string>,
): (Header & { datedRows: number }) | undefined {
  const anyDated = rows.filter(({ cells }) => isDatedRow(cells));
  if (anyDated.length === 0) return undefined;
  const dateColumn = dateColumnOf(anyDated);
  const dated = anyDated.filter(({ cells }) => looksLikeDate(cells[dateColumn] ?? ''));
  const middle = dated[Math.floor(dated.length / 2)] as Row;
  const knownIn = ({ cells }: Row): number => new Set(cells.map(nameKey).filter((key) => expected.has(key))).size;
  const couldBeHeader = (row: Row): boolean =>
    row.filled > Math.max(middle.filled / 2, 1) &&
    row.cells.length > dateColumn &&
    !row.cells.some((cell) => looksLikeDate(cell) || looksLikeAmount(cell));

  const [row] = rows
    .slice(0, rows.indexOf(middle))
    .filter(couldBeHeader)
    .sort((one, other) => other.filled + knownIn(other) - (one.filled + knownIn(one)) || other.line - one.line);
  const found = { syntax, datedRows: dated.length };
  if (row) {
    const index = rows.indexOf(row);
    return { ...found, row, known: knownIn(row), above: rows.slice(0, index), below: rows.slice(index + 1) };
  }
  const start = rows.indexOf(dated[0] as Row);
  const below = rows.slice(start);
  const width = Math.max(...below.map(({ cells }) => cells.length));
  return { ...found, row: absentHeader(below[0] as Row, width), known: 0, above: rows.slice(0, start), below };
}
