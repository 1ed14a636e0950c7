import { joinSql, type Relation, sql } from '../../core/sql.js';
import type { Column, Session } from '../../duckdb/session.js';
import { outcomeOf } from '../../jobs/index.js';
import { sealedRun } from '../../runs/readable-run.js';
import { isOrderReference } from './columns.js';
import { chosenRows, isAsPublished, type RowChoice } from './conditions.js';
import { type Choices, placed, type TableCopies, type TableCopy } from './copies.js';
import { numbersOf, type OrderNumbers } from './order-numbers.js';
import { cellsOf, type Table } from './table.js';

export interface PageRequest extends RowChoice {
  run: string;
  table: string;
  offset: number;
  limit: number;
}

export interface TablePage {
  run: string;
  table: string;
  columns: Column[];
  total: number;
  matching: number;
  offset: number;
  /** A value for each column. */
  rows: unknown[][];
  /** The numbers by which the shop knows the orders in these rows. */
  orderNumbers: OrderNumbers;
}

type Found = Pick<TablePage, 'matching' | 'rows'>;

/** So many rows can be picked out in one pass over a table, for a fifth of what sorting it costs. */
const ROWS_AT_AN_END = 5000;

/** One page of one of a completed run's tables. */
export async function tablePage(copies: TableCopies, request: PageRequest, signal: AbortSignal): Promise<TablePage> {
  const run = sealedRun(copies.home, request.run).run.id;
  return copies.home.tables.withSession(async (session) => {
    const table = await copies.asItStands(run, request.table, session);
    const found =
      (await pageAtAnEnd(session, table, request)) ??
      (await pageOfCopy(session, copies, await copies.copy(run, request.table), request));
    const orderNumbers = await numbersOf(session, table.orderNumbers, orderIdsIn(table, found.rows));
    const { columns, count: total } = table;
    return { run, table: request.table, offset: request.offset, columns, total, ...found, orderNumbers };
  }, signal);
}

/** A page near the start or the end of a table that has no copy yet, which then need not be waited for. */
async function pageAtAnEnd(
  session: Session,
  table: Table | TableCopy,
  request: PageRequest,
): Promise<Found | undefined> {
  if ('path' in table || !isAsPublished(request)) return undefined;
  const { offset, limit } = request;
  const slice = (rows: Relation, from: number, to: number): Promise<unknown[][]> =>
    cellsOf(session, sql`FROM ${rows} LIMIT ${to - from} OFFSET ${from}`);
  const matching = table.count;
  if (offset + limit <= ROWS_AT_AN_END) return { matching, rows: await slice(table.rows, offset, offset + limit) };

  const left = Math.max(0, matching - offset);
  if (left > ROWS_AT_AN_END) return undefined;
  if (!table.reversed) return { matching, rows: await slice(table.rows, offset, offset + limit) };
  return { matching, rows: (await slice(table.reversed, Math.max(0, left - limit), left)).reverse() };
}

async function pageOfCopy(
  session: Session,
  copies: TableCopies,
  copy: TableCopy,
  request: PageRequest,
): Promise<Found> {
  const { offset, limit } = request;
  const chosen = (): Relation => sql`SELECT place AS chosen FROM ${placed(copy)} ${chosenRows(copy, request)}`;
  const selection = isAsPublished(request) ? undefined : await copies.selection(session, chosen());
  const window = sql`
    SELECT ${selection ? sql`chosen` : sql`place`} AS wanted FROM ${placed(selection ?? copy)}
    WHERE place >= ${offset} AND place < ${offset + limit} ORDER BY place`;
  const places = (await session.all<{ wanted: bigint }>(window)).map(({ wanted }) => wanted);
  return { matching: (selection ?? copy).count, rows: await rowsAt(session, copy, places) };
}

function orderIdsIn({ columns }: Table, rows: unknown[][]): string[] {
  const places = columns.flatMap((column, index) => (isOrderReference(column) ? index : []));
  return rows.flatMap((row) => places.flatMap((place) => (row[place] as string | null) ?? []));
}

async function rowsAt(session: Session, copy: TableCopy, places: readonly bigint[]): Promise<unknown[][]> {
  if (places.length === 0) return [];
  const found = await cellsOf(session, sql`FROM ${placed(copy)} WHERE place IN (${joinSql(places)})`);
  const rows = new Map(found.map((cells) => [cells.at(-1), cells.slice(0, -1)]));
  return places.map((place) => rows.get(place) ?? []);
}

/** What a table can be filtered by. Whoever asks is about to filter it, so this also gets its copy ready. */
export async function tableChoices(copies: TableCopies, request: { run: string; table: string }): Promise<Choices> {
  return (await copies.copy(sealedRun(copies.home, request.run).run.id, request.table)).choices;
}

/** Copies a run's tables before anybody asks for a page of them. */
export async function prepareTables(copies: TableCopies, reference: string): Promise<void> {
  const { run } = sealedRun(copies.home, reference);
  for (const table of Object.keys(outcomeOf(copies.home, run).counts)) await copies.copy(run.id, table);
}
