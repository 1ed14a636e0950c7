// Each feed is copied in pages, which are ranges of its cursor. A page is kept as the CSV that the server wrote, in one
// of daybook's own layouts, and moves the cursor by itself.
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import pg from 'pg';
import copyStreams from 'pg-copy-streams';
import { DaybookError, InputError, messageOf } from '../core/errors.js';
import { throwIfSystemError } from '../core/system-errors.js';
import { listed } from '../core/words.js';
import { type Feed, fieldNames } from '../sources/feeds/feed-layout.js';
import type { Connector, Pulling, Trial } from './connector.js';
import type { SourceOf } from './options.js';
import { Secrets } from './secrets.js';

const PAGE_ROWS = 250_000;
const CONNECT_TIMEOUT_MS = 30_000;
const { builtins } = pg.types;
const TIME_TYPES: number[] = [builtins.TIMESTAMPTZ, builtins.TIMESTAMP, builtins.DATE];
const INTEGER_TYPES: number[] = [builtins.INT2, builtins.INT4, builtins.INT8];

/** A feed's place, in its cursor's values as text. */
interface Place {
  /** Where the next pull starts, with its overlap. */
  from?: string | undefined;
  /** Set while a pull is unfinished: the end of the last page that is kept. */
  after?: string | undefined;
}

type Cursor = Partial<Record<Feed, Place>>;

/** A feed's query, and how SQL names its cursor and that column's type. */
interface Query {
  feed: Feed;
  rows: string;
  cursor: string;
  type: 'timestamptz' | 'bigint';
}

/** An @ after the address has ended. A password's own / or # ended it, and the rest would be sent and shown as a name. */
const SPILLED_PASSWORD = /^\w+:\/\/[^/?#]*[/#][^?]*@/;

const LOGIN = 'Check the user, the password and the database in the URL, and that the server lets this machine in.';
const GRANT = 'Let the user read what the query reads, as in GRANT SELECT ON orders TO daybook.';

export class Postgres implements Connector<Cursor> {
  readonly identity: unknown;
  readonly #source: SourceOf<'postgres'>;
  readonly #signal: AbortSignal;
  readonly #secrets: Secrets;
  readonly #url: string;

  constructor(source: SourceOf<'postgres'>, signal: AbortSignal) {
    this.identity = [source.orders, source.captures, source.refunds];
    this.#source = source;
    this.#signal = signal;
    this.#secrets = new Secrets(source.name);
    this.#url = this.#secrets.fromEnvironment(source.urlEnv);
    if (SPILLED_PASSWORD.test(this.#url)) throw this.#invalidUrl();
    if (/^postgres(ql)?:\/\/./.test(this.#url)) return;
    throw this.#refusal(
      `${source.urlEnv} holds no postgres:// URL`,
      'Write it like postgres://USER:PASSWORD@HOST/DATABASE.',
    );
  }

  pull({ cursor: earlier, timezone, scratchFile, commit }: Pulling<Cursor>): Promise<void> {
    return this.#reading(timezone, async (client, queries) => {
      const cursor = { ...earlier };
      for (const query of queries) {
        let place = cursor[query.feed] ?? {};
        const { ends, from } = await this.#survey(client, query, place);
        for (const end of ends) {
          const path = scratchFile();
          const records = await copyPage(
            client,
            query,
            `${rangeOf(query, place)} AND ${query.cursor} <= ${literalOf(query, end)}`,
            path,
          );
          place = { from, after: end };
          cursor[query.feed] = place;
          await commit([{ part: `${query.feed}s`, path, records }], cursor);
        }
        cursor[query.feed] = { from };
      }
      const { rows } = await client.query<{ now: Date }>('SELECT now()');
      await commit([], cursor, { through: Number(rows[0]?.now), gaps: [], notices: [] });
    });
  }

  trial(): Promise<Trial> {
    return this.#reading('UTC', async (_client, queries) => ({
      detail: `PostgreSQL runs the query for ${queries.map(({ feed }) => `${feed}s`).join(', ')}`,
    }));
  }

  /** All the feeds are read as of one moment, in a transaction that cannot write. */
  async #reading<Result>(
    timezone: string,
    work: (client: pg.Client, queries: Query[]) => Promise<Result>,
  ): Promise<Result> {
    let client: pg.Client | undefined;
    const hangUp = (): void => void client?.connection.stream.destroy();
    this.#signal.addEventListener('abort', hangUp);
    try {
      const settings = { application_name: 'daybook', connectionTimeoutMillis: CONNECT_TIMEOUT_MS, keepAlive: true };
      client = new pg.Client({ connectionString: this.#url, ...settings });
      // The query that is under way fails with the same error.
      client.on('error', () => {});
      await client.connect();
      await client.query(`
        BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
        SET LOCAL DateStyle = ISO; SET LOCAL client_encoding = UTF8; SET LOCAL TimeZone = ${pg.escapeLiteral(timezone)}`);
      return await work(client, await this.#queries(client));
    } catch (error) {
      this.#signal.throwIfAborted();
      throw this.#explained(error);
    } finally {
      this.#signal.removeEventListener('abort', hangUp);
      await client?.end();
    }
  }

  async #queries(client: pg.Client): Promise<Query[]> {
    const queries: Query[] = [];
    for (const feed of ['order', 'capture', 'refund'] as const) {
      const given = this.#source[`${feed}s`];
      if (!given) continue;
      const rows = `(\n${given.query.replace(/[\s;]+$/, '')}\n) AS feed`;
      // With a parameter the server takes only one statement, so none can follow the query and end the transaction.
      const { fields } = await client.query(`SELECT * FROM ${rows} LIMIT $1`, [0]);
      const needed = [...fieldNames(feed, undefined), given.cursor];
      const missing = needed.filter((column) => !fields.some(({ name }) => name === column));
      if (missing.length > 0) {
        const remedy = `It must give ${[...new Set(needed)].join(', ')}. Rename a column with AS.`;
        throw this.#refusal(`the query for ${feed}s has no column ${listed(missing)}`, remedy);
      }
      const type = fields.find(({ name }) => name === given.cursor)?.dataTypeID ?? 0;
      if (![...TIME_TYPES, ...INTEGER_TYPES].includes(type)) {
        const remedy = 'Name a column that rises as rows are written, such as the time of their last change.';
        throw this.#refusal(`the cursor of the ${feed}s is neither a time nor a whole number`, remedy);
      }
      const cursor = pg.escapeIdentifier(given.cursor);
      queries.push({ feed, rows, cursor, type: TIME_TYPES.includes(type) ? 'timestamptz' : 'bigint' });
    }
    return queries;
  }

  /** Where the pages end, and where the next pull must start. */
  async #survey(client: pg.Client, query: Query, place: Place): Promise<{ ends: string[]; from: string | undefined }> {
    const { feed, rows, cursor, type } = query;
    const { overlapHours, overlapIds } = this.#source;
    // A row that is dated in the future must not carry the cursor past those that are still to come.
    const next =
      type === 'bigint'
        ? `max(${cursor})::bigint - ${overlapIds}`
        : `least(max(${cursor}), now()) - interval '${overlapHours} hours'`;
    const {
      rows: [found],
    } = await client.query(`
      SELECT count(*)::float AS total, count(${cursor})::float AS placed, max(${cursor})::text AS last, (${next})::text AS next
      FROM ${rows} WHERE ${rangeOf(query, place)} OR ${cursor} IS NULL`);
    if (found.placed < found.total) {
      const remedy =
        'No pull would ever find them. Give the cursor a value in every row, as with coalesce(updated_at, created_at).';
      throw this.#refusal(
        `${found.total - found.placed} of the ${feed}s have no value in the cursor ${cursor}`,
        remedy,
      );
    }
    if (found.total === 0) return { ends: [], from: place.from };

    // A resumed pull has not seen what was committed late behind its earlier pages, so its first overlap stands.
    const from = place.after === undefined ? found.next : place.from;
    const pages = Math.ceil(found.total / PAGE_ROWS);
    if (pages === 1) return { ends: [found.last], from };
    const shares = Array.from({ length: pages }, (_, page) => (page + 1) / pages);
    const divided = await client.query<{ ends: string[] }>(`
      SELECT (percentile_disc(ARRAY[${shares}]::float8[]) WITHIN GROUP (ORDER BY ${cursor}))::text[] AS ends
      FROM ${rows} WHERE ${rangeOf(query, place)}`);
    return { ends: [...new Set(divided.rows[0]?.ends)], from };
  }

  #refusal(problem: string, remedy: string, code = 'bad_query'): InputError {
    return new InputError({ code, problem: `${this.#source.name}: ${problem}`, remedy });
  }

  #invalidUrl(): InputError {
    const remedy = 'In a password, write characters such as / and # as %2F and %23.';
    return this.#refusal(`${this.#source.urlEnv} holds no valid URL`, remedy);
  }

  /** By the classes of PostgreSQL's error codes. */
  #explained(error: unknown): unknown {
    if (error instanceof DaybookError) return error;
    throwIfSystemError(error);
    const state = error instanceof pg.DatabaseError ? (error.code ?? '') : '';
    const said = this.#secrets.hiddenIn(messageOf(error));
    const { name, urlEnv } = this.#source;
    if (error instanceof TypeError) return this.#invalidUrl();
    if (/^(28|3D)/.test(state))
      return this.#refusal(`PostgreSQL refuses ${urlEnv}: ${said}`, LOGIN, 'refused_credential');
    if (state === '42501') return this.#refusal(said, GRANT, 'refused_credential');
    if (/^(0A|25|3F|42)/.test(state))
      return this.#refusal(`PostgreSQL refuses a query: ${said}`, 'Correct it. It may only read.');
    if (/^(2|P0)/.test(state)) {
      const problemWithoutCells = `${name}: a query fails on one of its rows, with PostgreSQL's error ${state}`;
      const remedy = 'Correct the row or the query. "daybook pull" at a terminal shows the whole message.';
      return new InputError({
        code: 'bad_query',
        problem: `${problemWithoutCells}: ${said}`,
        problemWithoutCells,
        remedy,
      });
    }
    return new DaybookError({
      code: 'source_unavailable',
      problem: `${name}: PostgreSQL cannot be reached (${said})`,
      remedy: `Check ${urlEnv}, or run again later. The pages that have arrived are kept.`,
    });
  }
}

const literalOf = ({ type }: Query, text: string): string => `${pg.escapeLiteral(text)}::${type}`;

function rangeOf(query: Query, { from, after }: Place): string {
  if (after !== undefined) return `${query.cursor} > ${literalOf(query, after)}`;
  return from === undefined ? 'true' : `${query.cursor} >= ${literalOf(query, from)}`;
}

/** Only the feed's own columns leave the database. Gives the number of rows. */
async function copyPage(client: pg.Client, { feed, rows }: Query, range: string, path: string): Promise<number> {
  const page = `SELECT ${fieldNames(feed, undefined).join(', ')} FROM ${rows} WHERE ${range}`;
  const copy = client.query(copyStreams.to(`COPY (${page}) TO STDOUT (FORMAT csv, HEADER)`));
  await pipeline(copy, createWriteStream(path, { mode: 0o600, highWaterMark: 1 << 20 }));
  return copy.rowCount;
}
