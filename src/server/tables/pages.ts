import { joinSql, type Relation, sql } from '../../core/sql.js';
import type { Column, Session } from '../../duckdb/session.js';
import { outcomeOf } from '../../jobs/index.js';
import { sealedRun } from '../../runs/readable-run.js';
import { type Choices, placed, type TableCopies, type TableCopy } from './copies.js';
import { cellsOf, columnAt, columnNamed, holds } from './table.js';

export interface PageRequest {
  run: string;
  table: string;
  offset: number;
  limit: number;
  /** Part of any text in the row, in either case. A column that has choices is chosen from with `where` instead. */
  search?: string | undefined;
  /** The value that each of these columns must have. */
  where?: Record<string, string> | undefined;
  /** A column. Default: the published order, which also settles ties. */
  sort?: string | undefined;
  descending?: boolean | undefined;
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
}

type Found = Pick<TablePage, 'columns' | 'total' | 'matching' | 'rows'>;

/** So many rows can be picked out in one pass over a table, for a fifth of what sorting it costs. */
const FIRST_ROWS = 5000;

const isAsPublished = ({ search, where = {}, sort, descending }: PageRequest): boolean =>
  !search && Object.keys(where).length === 0 && sort === undefined && !descending;

/** One page of one of a completed run's tables. */
export async function tablePage(copies: TableCopies, request: PageRequest, signal: AbortSignal): Promise<TablePage> {
  const { table, offset, limit } = request;
  const run = sealedRun(copies.home, request.run).run.id;

  async function find(session: Session): Promise<Found> {
    if (!isAsPublished(request) || offset + limit > FIRST_ROWS) {
      return pageOfCopy(session, copies, await copies.copy(run, table), request);
    }
    const { rows, columns, count } = await copies.asItStands(run, table, session);
    const page = await cellsOf(session, sql`FROM ${rows} LIMIT ${limit} OFFSET ${offset}`);
    return { columns, total: count, matching: count, rows: page };
  }
  return { run, table, offset, ...(await copies.home.tables.withSession(find, signal)) };
}

async function pageOfCopy(
  session: Session,
  copies: TableCopies,
  copy: TableCopy,
  request: PageRequest,
): Promise<Found> {
  const { offset, limit } = request;
  const selection = isAsPublished(request) ? undefined : await copies.selection(session, chosenPlaces(copy, request));
  const window = sql`
    SELECT ${selection ? sql`chosen` : sql`place`} AS wanted FROM ${placed(selection ?? copy)}
    WHERE place >= ${offset} AND place < ${offset + limit} ORDER BY place`;
  const places = (await session.all<{ wanted: bigint }>(window)).map(({ wanted }) => wanted);
  const rows = await rowsAt(session, copy, places);
  return { columns: copy.columns, total: copy.count, matching: (selection ?? copy).count, rows };
}

/** The places of the rows that were asked for, in order. */
function chosenPlaces(copy: TableCopy, { search, where = {}, sort, descending }: PageRequest): Relation {
  const conditions = Object.entries(where).map(([name, value]) => sql`${columnNamed(copy, name)}::VARCHAR = ${value}`);
  if (search) {
    const matches = copy.columns.flatMap(({ name, type }, index) =>
      type.startsWith('VARCHAR') && !Object.hasOwn(copy.choices, name) ? holds(columnAt(index), search) : [],
    );
    conditions.push(sql`(${joinSql([false, ...matches], ' OR ')})`);
  }
  const direction = descending ? sql`DESC` : sql`ASC`;
  const key = sort === undefined ? sql`place` : columnNamed(copy, sort);
  const order = sort === undefined && !descending ? sql`` : sql`ORDER BY ${key} ${direction} NULLS LAST, place`;
  return sql`SELECT place AS chosen FROM ${placed(copy)} WHERE ${joinSql([true, ...conditions], ' AND ')} ${order}`;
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
