import type { Relation } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Table } from '../../files/read/model.js';
import type { ManifestFile } from '../../store/manifests.js';
import type { StepDefinition, StepWork } from '../step.js';

/** How a job parses its files. */
export interface FileParser<Facts> {
  stepOf(file: ManifestFile): StepDefinition;
  /** Parses a file alone, and reports whatever is wrong with it. */
  parse(work: StepWork, file: ManifestFile): Promise<Facts>;
  /** Nothing, or a failure, if the file must be parsed alone. */
  asPoolMember(session: Session, file: ManifestFile): Promise<PoolMember<Facts> | undefined>;
}

/** The steps of parsing one file, set out so that the first can be shared. */
export interface PoolMember<Facts> {
  table: Table;
  /** A query on the table's rows, with their `record_number` and a `flagged_fields` that is 0 where all is well. */
  rows: Relation;
  /** The checkpoint's tables, from those rows and with their `member`. One without rows is left out. */
  tablesOf(rows: Relation): Record<string, Relation>;
  /** What parsing finds in those rows. If this fails, the file is parsed alone. */
  factsOf(parsed: ParsedRows): Promise<Facts>;
}

/** One file's rows, which may lie in a pool. */
export interface ParsedRows {
  rows: Relation;
  /** The file's rows of a query that keeps a column `member`. A pool runs that query once for all its files. */
  ask<Row>(query: (rows: Relation) => Relation): Promise<Row[]>;
}
