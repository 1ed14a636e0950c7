import { parquetFiles, type Relation, type Sql, sql } from '../../core/sql.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { type KeptColumn, keptValue } from '../rules/columns.js';
import { restoredId } from '../rules/values.js';

export interface ParseFacts {
  /** The columns that pass through, in the file's order. */
  columns: KeptColumn[];
  /** The index of the column that stands in for each `id` that is not stored. */
  idColumn?: number | undefined;
  notices: string[];
}

export type Parsed = Checkpoint<ParseFacts>;

/** The parsed files of one role, in the order in which they were given. */
export function parsedFiles(home: Home, run: string, role: 'input' | 'panel' | 'calendar'): Parsed[] {
  const files = home.manifests.files(run);
  return home.steps.checkpoints<ParseFacts>(run, 'parse').filter((_parsed, position) => files[position]?.role === role);
}

/** Whether its rows share a part with other files'. */
export const isPooled = ({ tables }: Parsed): boolean => tables.rows?.member !== undefined;

/** The one file whose part is the whole input, if there is such a file. */
export function wholeInputAmong([only, ...others]: readonly Parsed[]): Parsed | undefined {
  return only && others.length === 0 && !isPooled(only) ? only : undefined;
}

/** The run's whole input as one table: its only file, or what `combine` made. */
export const inputOf = (home: Home, run: string): Parsed =>
  wholeInputAmong(parsedFiles(home, run, 'input')) ?? home.steps.checkpoint(run, 'combine');

export const rowCount = (checkpoint: Checkpoint, table = 'rows'): number => checkpoint.tables[table]?.rows ?? 0;

export const scanOf = async (home: Home, checkpoint: Checkpoint, table: string): Promise<Sql> =>
  parquetFiles(await home.checkpoints.files([checkpoint], table));

/** The columns of a parsed file, for a `SELECT`. */
export const storedColumns = ({ idColumn }: ParseFacts): Sql =>
  idColumn === undefined ? sql`*` : sql`* REPLACE (${restoredId(keptValue(idColumn))} AS id)`;

/** The input's rows, each with its `position` from 0. */
export const inputRows = async (home: Home, input: Parsed): Promise<Relation> =>
  sql`SELECT ${storedColumns(input.facts)}, file_row_number AS position FROM ${await scanOf(home, input, 'rows')}`;

export function readingNotices(home: Home, run: string): string[] {
  const parsed = home.steps.checkpoints<ParseFacts>(run, 'parse');
  return home.manifests
    .files(run)
    .flatMap(({ name, position }) => parsed[position]?.facts.notices.map((notice) => `${name}: ${notice}.`) ?? []);
}
