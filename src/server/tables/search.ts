import { type Relation, type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { searchedId } from '../../files/read/values/ids.js';
import { jobOf, outcomeOf } from '../../jobs/index.js';
import { sealedRun } from '../../runs/readable-run.js';
import type { TableCopies } from './copies.js';
import { cellsOf, columnNamed, holds, type Table } from './table.js';

/** An id that `explain` can trace. */
export interface SearchHit {
  id: string;
  /** What has the id: `order`, `capture`, `refund`, `payout` or `bank`. */
  source: string;
  /** The number by which the shop knows the order, such as `#1004`. */
  number: string | null;
  /** Whether the text is the whole of its id or number, in either case. */
  isExact: boolean;
  table: string;
  row: Record<string, unknown>;
}

export interface Found {
  hits: SearchHit[];
  /** More ids have the text in them than are listed. */
  isCut: boolean;
}

const HITS_PER_TABLE = 20;

/** What has the ids in each of these columns. Any other table says so in its column `source`. */
const SOURCES: Record<string, string> = { order_id: 'order', payout_id: 'payout', line_id: 'bank' };

/** The rows whose id or number has the text in it, each followed by that number and its distance from the text. */
function nearest(table: Table, idColumn: string, text: string): Relation {
  const id = columnNamed(table, idColumn);
  const lettersMore = (name: Sql): Sql =>
    sql`if(${holds(name, text)}, length(ltrim(${name}, '#')) - length(${searchedId(text)}), NULL)`;
  const first = sql`ORDER BY distance, number NULLS LAST, ${id} LIMIT ${HITS_PER_TABLE + 1}`;
  if (SOURCES[idColumn] !== 'order' || !table.orderNumbers) {
    // The ledger lists each order again, without its number.
    const isNew = table.columns.some(({ name }) => name === 'status')
      ? sql`${columnNamed(table, 'status')} <> 'active_order'`
      : true;
    return sql`
      SELECT *, NULL::VARCHAR AS number, ${lettersMore(id)} AS distance FROM ${table.rows}
      WHERE ${isNew} AND ${holds(id, text)} ${first}`;
  }
  return sql`
    SELECT listed.*, order_number AS number, least(${lettersMore(id)}, ${lettersMore(sql`order_number`)}) AS distance
    FROM ${table.rows} AS listed LEFT JOIN ${table.orderNumbers} ON order_id = ${id}
    WHERE distance IS NOT NULL ${first}`;
}

/** An order and a payment can share an id, and are then two records, unless it is that order's own payment. */
const isSameRecord = (one: SearchHit, other: SearchHit): boolean =>
  one.id === other.id && (one.source === other.source || [one, other].some(({ id, row }) => row.parent_id === id));

/** The ids and order numbers that have some text in them, in either case. Exact matches lead, and then the shortest. */
export async function searchIds(
  copies: TableCopies,
  request: { run: string; text: string },
  signal: AbortSignal,
): Promise<Found> {
  const { run } = sealedRun(copies.home, request.run);
  const { counts } = outcomeOf(copies.home, run);
  const distances = new Map<SearchHit, number>();
  let isCut = false;

  async function search(session: Session, name: string, idColumn: string): Promise<void> {
    const table = await copies.asItStands(run.id, name, session);
    const found = await cellsOf(session, nearest(table, idColumn, request.text));
    isCut ||= found.length > HITS_PER_TABLE;
    for (const cells of found.slice(0, HITS_PER_TABLE)) {
      const row = Object.fromEntries(table.columns.map((each, index) => [each.name, cells[index]]));
      const [number, distance] = [cells.at(-2) as string | null, Number(cells.at(-1))];
      const source = SOURCES[idColumn] ?? String(row.source);
      const hit = { id: String(row[idColumn]), source, number, isExact: distance === 0, table: name, row };
      if (![...distances.keys()].some((earlier) => isSameRecord(earlier, hit))) distances.set(hit, distance);
    }
  }

  for (const [name, idColumn] of Object.entries(jobOf(run).idColumns ?? {})) {
    if (counts[name]) await copies.home.tables.withSession((session) => search(session, name, idColumn), signal);
  }
  const hits = [...distances].sort(([, one], [, other]) => one - other).map(([hit]) => hit);
  return { hits, isCut };
}
