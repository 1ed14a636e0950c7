import { invariant } from '../../core/errors.js';
import {
  emptyRelation,
  integers,
  type Relation,
  type Schema,
  type Sql,
  sql,
  unionAll,
  withAllColumns,
} from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { withTimesAsText } from '../../files/write/text.js';
import type { Origin } from '../../steps/origin.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import type { ManifestFile } from '../../store/manifests.js';
import type { Run } from '../../store/runs.js';
import { CREDIT } from '../bank/rules/credits.js';
import { isStatement } from '../bank/stored.js';
import { type ByFeed, byFeedTogether, DELIVERY } from '../rules/deliveries.js';
import { columnsOf, DETAILS, type Destination, ENTRY, plainDetails } from '../rules/exports/entries.js';
import type { ReconcileSettings, Role } from '../settings.js';
import { DELIVERY_COLUMNS, isExport, parsedFiles } from '../stored/deliveries.js';
import { locateOriginals } from '../stored/originals.js';

/** Which record of which file of a run's manifest. */
export interface Place {
  file_position: number;
  record_number: bigint;
}

export const readRows = async <Row>(session: Session, rows: Relation): Promise<Row[]> =>
  session.all<Row>(await withTimesAsText(session, rows));

const placed = (schema: Schema, parts: readonly Relation[]): Relation =>
  parts.length > 0 ? unionAll(parts) : emptyRelation({ ...schema, file_position: 'INTEGER' });

/** A reconciliation's parsed rows, each with the `file_position` that leads back to its original. */
export class Sources {
  readonly hasExports: boolean;
  readonly #home: Home;
  readonly #run: Run<ReconcileSettings>;
  readonly #files: [position: number, parsed: Checkpoint][];

  constructor(home: Home, run: Run<ReconcileSettings>) {
    this.#home = home;
    this.#run = run;
    this.#files = [...parsedFiles(home, run.id).entries()];
    this.hasExports = this.#files.some(([, file]) => isExport(file));
  }

  /** With the details that exports add. */
  deliveries(): Promise<ByFeed<Relation>> {
    const schema = { ...DELIVERY, ...DETAILS };
    return byFeedTogether(async (feed) =>
      placed(schema, [
        ...(await this.#read(feed, schema, isExport)),
        ...(await this.#read(
          feed,
          DELIVERY,
          (file) => !isExport(file),
          sql`${DELIVERY_COLUMNS}, ${plainDetails(feed)}`,
        )),
      ]),
    );
  }

  /** The exports' rows that went to one table. */
  async entries(table: Destination): Promise<Relation> {
    return placed(ENTRY, await this.#read(table, ENTRY, isExport));
  }

  async credits(): Promise<Relation> {
    return placed(CREDIT, await this.#read('credits', CREDIT, () => true));
  }

  /** The rows, with origins in place of places. Only the files that they name are opened, each once. */
  async withOrigins<Row extends Place>(rows: readonly Row[], signal: AbortSignal): Promise<Located<Row>[]> {
    const numbers = new Map(rows.map((row) => [row.file_position, new Set<number>()]));
    for (const row of rows) numbers.get(row.file_position)?.add(Number(row.record_number));
    const origins = new Map<number, Map<number, Origin>>();
    for (const [position, wanted] of numbers) origins.set(position, await this.#locate(position, [...wanted], signal));

    return rows.map(({ file_position, record_number, ...row }) => {
      const origin = origins.get(file_position)?.get(Number(record_number));
      invariant(origin, 'a parsed record is in its file');
      return { ...row, ...origin };
    });
  }

  async #read(
    table: string,
    schema: Schema,
    isWanted: (file: Checkpoint) => boolean,
    columns: Sql = columnsOf(schema),
  ): Promise<Relation[]> {
    const having = this.#files.filter(([, file]) => table in file.tables && isWanted(file));
    if (having.length === 0) return [];
    const [positions, files] = [having.map(([position]) => position), having.map(([, file]) => file)];
    const rows = withAllColumns(await this.#home.checkpoints.readNumbered(files, table), schema);
    return [sql`SELECT ${columns}, ${integers(positions)}[piece + 1] AS file_position FROM ${rows}`];
  }

  async #locate(position: number, recordNumbers: number[], signal: AbortSignal): Promise<Map<number, Origin>> {
    const { evidence, manifests, tables } = this.#home;
    const [{ name, sha256, role }] = manifests.files(this.#run.id, { from: position, to: position + 1 }) as [
      ManifestFile,
    ];
    const [, parsed] = this.#files[position] as [number, Checkpoint];
    const file = {
      path: await evidence.open({ name, sha256 }),
      name,
      role: role as Role,
      isStatement: isStatement(parsed),
    };
    const { settings } = this.#run.request;
    const records = await tables.withSession(
      (session) => locateOriginals(session, file, settings, recordNumbers),
      signal,
    );
    return new Map(records.map(({ recordNumber, line, text }) => [recordNumber, { file: name, sha256, line, text }]));
  }
}

export type Located<Row> = Omit<Row, keyof Place> & Origin;
