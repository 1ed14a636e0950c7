import { parquetFiles, type Relation, type Sql, sql } from '../../core/sql.js';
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
  /** The layers under this one, oldest first. A full run has none. */
  below: number[];
  /** How many deliveries the layers above the oldest have recomputed between them. */
  recomputed: number;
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

export const layerOf = (home: Home, run: string): Layer => home.steps.checkpoint(run, 'aggregate');

export const filesOf = (home: Home, layer: Layer): Checkpoint[] => home.checkpoints.getAll(layer.facts.files);

export const linkingIn = (home: Home, layer: Layer): Checkpoint[] => home.checkpoints.getAll(layer.facts.linking ?? []);

/** The findings as a layer and those below it have them. `records`, of (source, record_id), narrows them. */
export async function findingsOf(home: Home, layer: Layer, records?: Relation): Promise<Findings> {
  const layers = [...home.checkpoints.getAll(layer.facts.below), layer];
  const stacked = async (table: string): Promise<Relation> =>
    sql`SELECT *, file_index AS depth FROM ${parquetFiles(await home.checkpoints.files(layers, table))}`;

  const superseded = within(await stacked('superseded'), 'exceptions', records);
  const tables = new Map<keyof Findings, Relation>();
  for (const table of FINDINGS) tables.set(table, within(await stacked(table), table, records));

  return mapFindings((table) => {
    const rows = tables.get(table) as Relation;
    if (layers.length === 1) return sql`SELECT * EXCLUDE depth FROM ${rows}`;
    return sql`
      SELECT finding.* EXCLUDE depth FROM ${rows} AS finding
      ANTI JOIN ${superseded} AS record ON ${belongsToRecord(table)} AND record.depth > finding.depth`;
  });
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
