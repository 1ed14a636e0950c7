// The first rows of a statement, from which its columns are found. All rows are checked when they are read.
import { joinSql, type Sql, sql } from '../../../core/sql.js';
import { isDatedRow } from '../../../files/read/csv/dated-rows.js';
import type { Table, TableColumn } from '../../../files/read/model.js';
import { looksLikeAmount, looksLikeDate, looksLikeNumber } from '../../../files/read/values/shapes.js';
import { withoutPadding } from '../../../files/read/values/text.js';
import { headingKey, withoutUnit } from './headings.js';

const SAMPLED_ROWS = 1000;
const MAX_CELL_LENGTH = 100;
/** A few odd cells do not change what a column is. They are reported when it is read. */
const MOST = 0.8;

/** A column, with its cells in the first dated rows. */
export class SampledColumn {
  readonly column: TableColumn;
  /** From 0. */
  readonly position: number;
  /** Its heading, in the form in which headings are compared. */
  readonly key: string;
  /** The currency that its heading names. */
  readonly unit: string | undefined;
  readonly cells: readonly string[];
  readonly filled: readonly string[];

  constructor(column: TableColumn, position: number, cells: readonly string[]) {
    const { key, unit } = withoutUnit(column.unnamed ? '' : column.name);
    this.column = column;
    this.position = position;
    this.key = key;
    this.unit = unit;
    this.cells = cells;
    this.filled = cells.filter((cell) => cell !== '' && cell !== '-');
  }

  get isFull(): boolean {
    return this.filled.length === this.cells.length;
  }

  get values(): string[] {
    return [...new Set(this.filled)];
  }

  get hasDates(): boolean {
    return this.#mostly(looksLikeDate);
  }

  get hasNumbers(): boolean {
    return this.#mostly(looksLikeNumber);
  }

  get hasAmounts(): boolean {
    return this.hasNumbers && this.filled.some(looksLikeAmount);
  }

  /** Its numbers in thousandths. They serve only to compare columns, and one that is misjudged merely fails to fit. */
  get sizes(): (bigint | undefined)[] {
    return this.cells.map(roughly);
  }

  equals(other: SampledColumn): boolean {
    return this.cells.every((cell, row) => cell === other.cells[row]);
  }

  #mostly(looksRight: (cell: string) => boolean): boolean {
    return this.filled.length > 0 && this.filled.filter(looksRight).length >= MOST * this.filled.length;
  }
}

function roughly(cell: string): bigint | undefined {
  const digits = cell.replace(/\D/g, '');
  if (digits === '') return undefined;
  const decimals = /[.,](\d{1,2})\D*$/.exec(cell)?.[1]?.length ?? 0;
  const isNegative = /[-−(]|[\d\s](dr?|db|od|s)\.?$/i.test(cell);
  return BigInt(digits) * 10n ** BigInt(3 - decimals) * (isNegative ? -1n : 1n);
}

/** The columns that have one of these headings, in the order of the headings. */
export const headed = (columns: readonly SampledColumn[], headings: readonly string[]): SampledColumn[] =>
  [...new Set(headings.map(headingKey))].flatMap((key) => columns.filter((column) => column.key === key));

/** Samples the rows for which `isWanted` holds. */
export async function sampleColumns(table: Table, isWanted: Sql): Promise<SampledColumn[]> {
  const texts = table.columns.map(({ text }) => sql`left(coalesce(${text}, ''), ${MAX_CELL_LENGTH})`);
  const rows = await table.session.all<{ cells: string[] }>(
    sql`SELECT [${joinSql(texts)}] AS cells FROM ${table.rows} WHERE ${isWanted} LIMIT ${SAMPLED_ROWS}`,
  );
  const dated = rows.map(({ cells }) => cells.map(withoutPadding)).filter(isDatedRow);
  return table.columns.map(
    (column, position) =>
      new SampledColumn(
        column,
        position,
        dated.map((cells) => cells[position] ?? ''),
      ),
  );
}
