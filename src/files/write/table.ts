import { InputError, invariant } from '../../core/errors.js';
import { option, words } from '../../core/phrases.js';
import type { Relation } from '../../core/sql.js';

export interface OutputTable {
  name: string;
  /** In published order. A sort on a unique key also fixes Parquet's row groups, and so its bytes. */
  rows: Relation;
  count: number;
  /** The columns' own names, where `rows` must use stand-ins: DuckDB has no empty names, and ignores their case. */
  names?: readonly string[] | undefined;
  /** The rows stream on one thread, unsorted, and may be very wide. */
  streams?: boolean;
  /** The same rows in consecutive slices, which are quicker to write than the whole. */
  slices?: readonly Relation[] | undefined;
  /** The same rows from last to first, so that the end of a long table can be read without sorting all of it. */
  reversed?: Relation | undefined;
}

/** DuckDB holds a Parquet row group whole, so wide rows need groups that are bounded by their size. */
export const WIDE_GROUP_BYTES = 16 * 1024 * 1024;

export function assertAllWritten({ name, count }: OutputTable, written: number): void {
  invariant(written === count, `all ${count} rows of ${name} are written once, not ${written}`);
}

export function assertColumnsFit({ name }: OutputTable, columns: number, limit: number, holder: string): void {
  if (columns <= limit) return;
  throw new InputError({
    code: 'too_many_columns',
    problem: `${name} needs ${columns} columns, and ${holder} holds at most ${limit}`,
    remedy: words`Choose ${option('format')} csv, jsonl or parquet. Nothing was published.`,
  });
}
