import { emptyRelation, parquetFiles, type Relation, type Sql, sql, unionAll } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { type Books, FINDINGS, type Findings, mapFindings, recordOf } from '../rules/books.js';
import type { Choice } from '../rules/choices.js';
import type { Tally } from '../rules/summary.js';
import { allDeliveries } from './deliveries.js';

export interface LayerFacts {
  cutoff: string;
  /** The parse checkpoint of each file. */
  files: number[];
  /** The checkpoint of the match step, if that linked anything. */
  linking?: number[];
  /** The versions that people had chosen, if any. */
  choices?: Choice[] | undefined;
  /** The layers under this one, oldest first: earlier runs' own, and merged ones. A full run has none. */
  below: number[];
  counts: Record<string, number>;
  tally: Tally;
  /** The number of records of each kind that exports list and that do not count. */
  setAside: Record<string, number>;
  /** There are orders, and every one was left out. */
  noUsableOrders?: true;
}

/**
 * The aggregate step's checkpoint. It holds the findings for the families that its run recomputed, the records whose
 * earlier findings those supersede, and the totals of the whole.
 */
export type Layer = Checkpoint<LayerFacts>;

/** A row of the table `superseded`. */
export const RECORD = { source: 'VARCHAR', record_id: 'VARCHAR' };

export const layerOf = (home: Home, run: string): Layer => home.steps.checkpoint(run, 'aggregate');

export const filesOf = (home: Home, layer: Layer): Checkpoint[] => home.checkpoints.getAll(layer.facts.files);

export const linkingIn = (home: Home, layer: Layer): Checkpoint[] => home.checkpoints.getAll(layer.facts.linking ?? []);

const stackOf = (home: Home, layer: Layer): Checkpoint[] => [...home.checkpoints.getAll(layer.facts.below), layer];

/** One table of some layers, each row with the `depth` of its layer. */
const stacked = async (home: Home, layers: readonly Checkpoint[], table: string): Promise<Relation> =>
  sql`SELECT *, file_index AS depth FROM ${parquetFiles(await home.checkpoints.files(layers, table))}`;

/** The lowest layer supersedes nothing. DuckDB would take its empty table for typical, and plan joins the wrong way round. */
async function supersededIn(home: Home, layers: readonly Checkpoint[]): Promise<Relation> {
  if (layers.length === 1) return emptyRelation({ ...RECORD, depth: 'UBIGINT' });
  return sql`SELECT * REPLACE (depth + 1 AS depth) FROM ${await stacked(home, layers.slice(1), 'superseded')}`;
}

const notSuperseded = (rows: Relation, table: keyof Findings, superseded: Relation): Relation => sql`
  SELECT finding.* EXCLUDE depth FROM ${rows} AS finding
  ANTI JOIN ${superseded} AS record ON ${belongsToRecord(table)} AND record.depth > finding.depth`;

/** The findings as a layer and those below it have them. `records`, of (source, record_id), narrows them. */
export const findingsOf = (home: Home, layer: Layer, records?: Relation): Promise<Findings> =>
  findingsIn(home, stackOf(home, layer), records);

/** The same for any layers, oldest first. */
export async function findingsIn(home: Home, layers: readonly Checkpoint[], records?: Relation): Promise<Findings> {
  const superseded = within(await supersededIn(home, layers), 'exceptions', records);
  const tables = new Map<keyof Findings, Relation>();
  for (const table of FINDINGS) tables.set(table, within(await stacked(home, layers, table), table, records));

  return mapFindings((table) => {
    const rows = tables.get(table) as Relation;
    return layers.length === 1 ? sql`SELECT * EXCLUDE depth FROM ${rows}` : notSuperseded(rows, table, superseded);
  });
}

/** The two small tables of findings for some records, held in the session. Few records have any. */
export async function fewFindingsOf(
  home: Home,
  session: Session,
  layer: Layer,
  records: Relation,
): Promise<Omit<Findings, 'orders'>> {
  const layers = stackOf(home, layer);
  const hold = async (table: keyof Findings): Promise<Relation> =>
    session.materialize(within(await stacked(home, layers, table), table, records));
  const [exceptions, repeated] = [await hold('exceptions'), await hold('repeated')];
  const found = unionAll([exceptions, repeated].map((rows) => sql`SELECT source, record_id FROM ${rows}`));
  const superseded = await session.materialize(within(await supersededIn(home, layers), 'exceptions', found));
  return {
    exceptions: await session.materialize(notSuperseded(exceptions, 'exceptions', superseded)),
    repeated: await session.materialize(notSuperseded(repeated, 'repeated', superseded)),
  };
}

function belongsToRecord(table: keyof Findings): Sql {
  const { source, id } = recordOf(table, sql`finding`);
  return sql`record.source = ${source} AND record.record_id IS NOT DISTINCT FROM ${id}`;
}

function within(rows: Relation, table: keyof Findings, records: Relation | undefined): Relation {
  if (!records) return rows;
  return sql`SELECT finding.* FROM ${rows} AS finding SEMI JOIN ${records} AS record ON ${belongsToRecord(table)}`;
}

export async function booksOf(home: Home, layer: Layer): Promise<Books> {
  const deliveries = await allDeliveries(home, [...filesOf(home, layer), ...linkingIn(home, layer)]);
  return { cutoff: BigInt(layer.facts.cutoff), deliveries, ...(await findingsOf(home, layer)) };
}
