import type { CsvSyntax, RawRecord } from '../records.js';

export interface Row extends RawRecord {
  cells: string[];
  filled: number;
}

export interface Header {
  syntax: CsvSyntax;
  row: Row;
  /** How many of the expected names it has. */
  known: number;
  above: Row[];
  below: Row[];
}
