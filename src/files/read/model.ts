import { type Relation, type Schema, type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { ReadOptions } from './options.js';
import type { PagesTitle } from './pages.js';

export interface SourceFile {
  /** Where the bytes are. The format is recognised from them alone. */
  path: string;
  /** What messages call the file. */
  name: string;
}

/** What it takes to find the table in a file. It is plain data, so it can go to another thread. */
export interface TableSearch {
  file: SourceFile;
  options: ReadOptions;
  /** Column names that the caller knows. The row and the sheet with most of them hold the header. */
  expects?: readonly string[] | undefined;
  /** Column names that mark a workbook's sheet as some other table. */
  foreign?: readonly string[] | undefined;
  /** Each record has a date and a number, by which the table is found. It may lack a header, and rows may be short. */
  hasDatedRows?: boolean | undefined;
}

export interface TableRequest extends TableSearch {
  session: Session;
  /** Set if the caller can read a file of pulled pages. */
  openPages?(request: TableRequest): Promise<Table>;
}

/** One value of each record, as SQL over `Table.rows`. */
export interface Cell {
  /** What messages call it. */
  name: string;
  /** DuckDB's type of `value`: `VARCHAR` in CSV and XLSX, `JSON` in JSONL, and its own in Parquet. */
  type: string;
  /** Exactly as the file has it. */
  value: Sql;
  /** `value` as text. A JSON string is unquoted, and a JSON null is `NULL`. */
  text: Sql;
  /** For JSON: `json_type` of the value. */
  jsonType?: Sql;
  /** The filled cells of the first records, where they are known without a query. */
  sample?: readonly string[] | undefined;
  /** Every number in it was stored as a number, so a point is a decimal point. */
  hasTrueNumbers?: boolean;
  fractions?: PlainFractions | undefined;
}

/** Where the cells such as `1.234` in a sheet's column come from, which their text no longer shows. */
export interface PlainFractions {
  /** Some were stored as numbers. */
  hasStored: boolean;
  /** Of those typed as text, one that could have grouped digits and one that could not. */
  typed: string[];
}

export interface TableColumn extends Cell {
  /** The header's cell is empty, so `name` is made up from the column's position. */
  unnamed?: boolean;
  /** For JSONL: the first record that has this key, and the first that lacks it. */
  firstWith?: number;
  firstWithout?: number | undefined;
}

export interface LocatedRecord {
  recordNumber: number;
  /** The physical line on which it starts, a sheet's row, or in Parquet the record's number. */
  line: number;
  /** The original text. A sheet's row is given as CSV, and a Parquet row as JSON. */
  text: string;
}

export interface Table {
  session: Session;
  file: SourceFile;
  options: ReadOptions;
  format: 'csv' | 'xlsx' | 'jsonl' | 'parquet';
  /** The dialect in words. */
  how: string;
  notices: string[];
  /** In the file's order. A file with nothing in it has none. */
  columns: readonly TableColumn[];
  /** `record_number` (from 1, empty rows not counted) and the inner columns that each `Cell` refers to. */
  rows: Relation;
  /** In CSV: what `rows` scans, and the same scan of any files. See `MEMBER_BITS` for their record numbers. */
  scan?: { path: string; of(paths: readonly string[]): Relation } | undefined;
  /** Where files were joined: the number of the first record below each repeated header. */
  sectionStarts?: readonly number[] | undefined;
  headerLine?: number;
  /** Set if its records were pulled from an API. */
  pulled?: PagesTitle;
  /** In CSV and XLSX, the cells of each row above the table. */
  preamble?: readonly (readonly string[])[];
  /** In CSV, the character between cells. */
  separator?: string | undefined;
  /** In CSV and XLSX, the text of the last rows. */
  tail?: string;
  locate(recordNumbers: readonly number[]): Promise<LocatedRecord[]>;
  /** After a scan failed: an equal table that may scan, or an `InputError`. Nothing if the file is not to blame. */
  recover?: ((error: unknown) => Promise<Table | undefined>) | undefined;
}

/** In a scan of several files, record numbers rise throughout, and the bits above these hold the file's index. */
export const MEMBER_BITS = 40;

/** Which of those files a row is from. */
export const MEMBER = sql`(record_number >> ${MEMBER_BITS})::INTEGER`;

/** What is read of each row of a feed. */
export const FEED_ROW: Schema = {
  record_number: 'BIGINT',
  record_id: 'VARCHAR',
  parent_id: 'VARCHAR',
  currency: 'VARCHAR',
  amount_minor: 'BIGINT',
  posted_at: 'TIMESTAMP',
  received_at: 'TIMESTAMP',
};

/** CSV and XLSX have no types, and are read as people save them. */
export const isUntyped = ({ format }: Table): boolean => format === 'csv' || format === 'xlsx';

export const isTolerant = (table: Table): boolean => isUntyped(table) && !table.options.strict;

export async function lineOf(table: Table, recordNumber: number | bigint): Promise<number> {
  const [record] = await table.locate([Number(recordNumber)]);
  return record?.line ?? Number(recordNumber);
}
