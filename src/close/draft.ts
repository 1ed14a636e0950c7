// Computes a month's postings. Nothing here changes the store.
import { POSTING } from '../books/postings.js';
import { invariant } from '../core/errors.js';
import { groupedBy } from '../core/groups.js';
import { emptyRelation, integers, type Relation, type Sql, sql, unionAll } from '../core/sql.js';
import type { Session } from '../duckdb/session.js';
import { breaksTouchedBy, inputsInForce } from '../reconcile/breaks/decisions/inputs.js';
import { Sources } from '../reconcile/explain/origins.js';
import { columnsOf } from '../reconcile/rules/exports/entries.js';
import type { Close } from '../store/closes.js';
import type { SealedAccount } from '../store/decisions.js';
import type { Home } from '../store/home.js';
import { type Basis, factsOf } from './facts.js';
import { findOpenings } from './openings.js';
import { booksToDate, recordedLines } from './postings.js';
import { unbalanced } from './rules/checks.js';
import { monthOf, type News } from './rules/month.js';
import { openingRecord } from './rules/openings.js';
import { orderNumbers } from './rules/records.js';
import { silentAfter } from './rules/silence.js';
import { postingsOf } from './stored.js';

export interface DraftRequest extends Omit<Basis, 'booksBegin'> {
  /** The closes of all earlier months, oldest first. */
  earlier: readonly Close[];
  /** The opening balances that the user gives. */
  opening: Readonly<Record<string, string>>;
}

export interface Draft {
  cashAccounts: SealedAccount[];
  /** The day after which the files fall silent, if that is unusually long before the month's end. */
  silentAfter: string | null;
  /** The table `breaks`, with the decisions in force. */
  breaks: Relation;
  /** The corrections, and the postings to the processors' balances, without their lines. A check needs no more. */
  preview(): Promise<Relation>;
  /** Finding each posting's line reads the files again, so it waits until the month can be closed. */
  postings(): Promise<Relation>;
}

function newsSince(home: Home, last: Close | undefined, { run, lastDecision }: DraftRequest): News {
  if (!last) return { newFiles: [], decided: [] };
  const known = new Set(home.manifests.files(last.run).map(({ sha256 }) => sha256));
  const both = [last.position, lastDecision].flatMap((upTo) => inputsInForce(home, run.series, upTo));
  const changed = [...groupedBy(both, ({ position }) => [position]).values()].filter((alike) => alike.length === 1);
  return {
    newFiles: home.manifests.files(run.id).flatMap(({ sha256, position }) => (known.has(sha256) ? [] : position)),
    decided: changed.flat().flatMap(breaksTouchedBy),
  };
}

/** The `file` and `line` of each place that the rows name. One file is in memory at a time. */
async function linesOfPlaces(home: Home, session: Session, { run }: DraftRequest, rows: Relation): Promise<Relation> {
  const sources = new Sources(home, run);
  const wanted = await session.all<{ file_position: number; numbers: bigint[] }>(sql`
    SELECT file_position, list(DISTINCT record_number) AS numbers FROM ${rows} WHERE file_position IS NOT NULL GROUP BY ALL`);
  const found = [emptyRelation({ file_position: 'INTEGER', record_number: 'BIGINT', file: 'VARCHAR', line: 'BIGINT' })];
  for (const { file_position, numbers } of wanted) {
    const places = numbers.map((record_number) => ({ file_position, record_number }));
    const origins = await sources.withOrigins(places, session.signal);
    found.push(sql`
      SELECT ${file_position}, unnest(${integers(numbers.map(Number))}), ${origins[0]?.file ?? null},
        unnest(${integers(origins.map(({ line }) => line))})`);
  }
  return session.materialize(unionAll(found));
}

export async function draftMonth(home: Home, session: Session, request: DraftRequest): Promise<Draft> {
  const { period, earlier } = request;
  const last = earlier.at(-1);
  const booksBegin = `${earlier[0]?.subject ?? period.name}-01`;
  const { facts, statements } = await factsOf(home, session, { ...request, booksBegin });
  const recorded = await recordedLines(session, facts);
  const openings = await findOpenings(session, { facts, statements, recorded, last, given: request.opening });
  const [silence] = await session.all<{ day: string }>(silentAfter(recorded, period));

  async function postedTo(roles: Sql): Promise<Relation> {
    const toDate = await booksToDate(session, facts, recorded, openings.initials);
    const held = await postingsOf(home, earlier);
    const month = await session.materialize(monthOf(toDate, held, period, newsSince(home, last, request), roles));
    // The balance with which an account enters the books is its opening, and no correction.
    const known = new Set(last?.details.cashAccounts.map(openingRecord));
    const entering = openings.accounts.map(openingRecord).filter((record) => !known.has(record));
    const isOpening = sql`event = 'opening' AND (${!last} OR list_contains(${entering}::VARCHAR[], record))`;
    return sql`SELECT * REPLACE (if(${isOpening}, NULL, cause) AS cause) FROM ${month}`;
  }

  async function postings(): Promise<Relation> {
    const month = await postedTo(sql`true`);
    const located = await session.materialize(sql`
      SELECT ${columnsOf(POSTING)} FROM (
        SELECT month.*, coalesce(order_number, held_number, order_id) AS order_number,
          coalesce(place.file, held_place.file) AS file, if(place.file IS NULL, held_place.line, place.line) AS line
        FROM ${month} AS month
        LEFT JOIN ${orderNumbers(facts.orderRows)} USING (order_id)
        LEFT JOIN ${await linesOfPlaces(home, session, request, month)} AS place USING (file_position, record_number)
      )`);
    const [faulty] = await session.all<{ record: string }>(sql`FROM ${unbalanced(located)} LIMIT 1`);
    invariant(!faulty, `the entry of ${faulty?.record} balances`);
    return located;
  }
  const preview = (): Promise<Relation> => postedTo(sql`role = 'clearing'`);
  return {
    cashAccounts: openings.accounts,
    silentAfter: silence?.day ?? null,
    breaks: facts.breaks,
    preview,
    postings,
  };
}
