import { tableRequestOf } from '../formats/read/feed.js';
import type { LocatedRecord } from '../formats/read/model.js';
import { locateRecords } from '../formats/read/table.js';
import { parsedFiles } from '../results/reconcile/deliveries.js';
import { DELIVERY, type Feed } from '../rules/reconcile/deliveries.js';
import type { ReconcileSettings } from '../rules/reconcile/settings.js';
import type { Home } from '../store/home.js';
import type { ManifestFile } from '../store/manifests.js';
import type { Run } from '../store/runs.js';
import { emptyRelation, identifier, joinSql, parquetFiles, type Relation, type Schema, sql } from '../tables/sql.js';

/** Where a row came from. `text` is read from the evidence each time, and is never stored or logged. */
export interface Origin {
  file: string;
  sha256: string;
  /** The line on which it starts, a sheet's row, or in Parquet the record's number. */
  line: number;
  text: string;
}

/** Which record of which file of a run's manifest. */
export interface Place {
  file_position: number;
  record_number: bigint;
}

/** One table of every parsed file that has it, with each row's `file_position`. */
export async function placedRows(home: Home, run: Run, table: string, schema: Schema = DELIVERY): Promise<Relation> {
  const having = [...parsedFiles(home, run.id).entries()].filter(([, file]) => table in file.tables);
  if (having.length === 0) return emptyRelation({ ...schema, file_position: 'INTEGER' });
  const paths = await home.checkpoints.files(
    having.map(([, file]) => file),
    table,
  );
  const positions = having.map(([position]) => position);
  return sql`SELECT ${joinSql(Object.keys(schema).map(identifier))}, ${positions}[file_index::BIGINT + 1] AS file_position FROM ${parquetFiles(paths)}`;
}

/** The origin of each place, in order. Only the files that are named are opened, each once. */
export async function originsOf(
  home: Home,
  run: Run<ReconcileSettings>,
  places: readonly Place[],
  signal?: AbortSignal,
): Promise<Origin[]> {
  const numbers = new Map<number, number[]>(places.map((place) => [place.file_position, []]));
  for (const place of places) numbers.get(place.file_position)?.push(Number(place.record_number));

  const origins = new Map<string, Origin>();
  for (const [position, recordNumbers] of numbers) {
    const [file] = home.manifests.files(run.id, { from: position, to: position + 1 }) as [ManifestFile];
    for (const { recordNumber, line, text } of await locate(home, run, file, recordNumbers, signal)) {
      origins.set(`${position}:${recordNumber}`, { file: file.name, sha256: file.sha256, line, text });
    }
  }
  return places.map((place) => origins.get(`${place.file_position}:${place.record_number}`) as Origin);
}

async function locate(
  home: Home,
  run: Run<ReconcileSettings>,
  manifestFile: ManifestFile,
  recordNumbers: readonly number[],
  signal?: AbortSignal,
): Promise<LocatedRecord[]> {
  const { reading: options, mappings } = run.request.settings;
  const feed = manifestFile.role as Feed;
  const file = { path: await home.evidence.open(manifestFile), name: manifestFile.name };
  return home.tables.withSession(
    (session) =>
      locateRecords(tableRequestOf({ session, file, feed, options, mapping: mappings[feed] }), recordNumbers),
    signal,
  );
}
