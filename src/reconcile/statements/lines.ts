import { type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { withOrderNumbers } from '../breaks/list/order-numbers.js';
import type { ReconcileSettings } from '../settings.js';
import { noStatement, placedStatements, type StatementPart, UNEXPLAINED_FIRST } from './list.js';
import { textsOf } from './texts.js';

export interface StatementLine extends Pick<StatementPart, 'status' | 'name' | 'standing'> {
  /** Its `line_id`. */
  id: string;
  bookedOn: string;
  payer: string | null;
  text: string;
  currency: string;
  amount: bigint;
  /** After the line, as the file states it, or else counted from the opening balance. */
  balance: bigint | null;
  /** The payouts or the orders that it is for. An order's `name` is the number that staff know. */
  matchedTo: { id: string; name: string }[];
}

export interface LineRequest {
  statement: string;
  order: 'unexplained' | 'booked';
  offset: number;
  limit: number;
}

export interface StatementLines {
  matching: number;
  lines: StatementLine[];
}

type LineRow = Omit<StatementLine, 'matchedTo'> & { matched: string[] | null };

interface Header {
  position: number;
  currency: string;
  opening: bigint | null;
}

/** Each line with its `place` in time. Many banks list the newest line first. */
const inTime = (lines: Relation): Relation => sql`
  WITH line AS (
    SELECT *, if(regr_slope(epoch(booked_on), abs(record_number)) OVER () < 0, -1, 1) AS direction FROM ${lines}
  )
  SELECT *, row_number() OVER (ORDER BY booked_on, direction * abs(record_number), record_number DESC) AS place FROM line`;

function pageOf(lines: Relation, texts: Relation, { currency, opening }: Header, request: LineRequest): Relation {
  const order = request.order === 'booked' ? sql`place` : sql`${UNEXPLAINED_FIRST}, place`;
  const counted = sql`${opening}::BIGINT + sum(amount_minor) FILTER (currency = ${currency}) OVER (ORDER BY place)`;
  return sql`
    WITH balanced AS (SELECT *, coalesce(balance_minor, ${counted})::BIGINT AS balance FROM ${inTime(lines)}),
    page AS (FROM balanced ORDER BY ${order} LIMIT ${request.limit} OFFSET ${request.offset})
    SELECT line_id AS id, booked_on::VARCHAR AS "bookedOn", payer, coalesce(text, '') AS text, currency,
      amount_minor AS amount, balance, status, name, standing,
      if(status = 'rule', NULL, string_split(matched_to, ' ')) AS matched
    FROM page LEFT JOIN ${texts} USING (file_position, record_number) ORDER BY ${order}`;
}

async function numbersOf(
  home: Home,
  run: Run,
  session: Session,
  orders: string[],
): Promise<Map<string, string | null>> {
  if (orders.length === 0) return new Map();
  const asBreaks = sql`SELECT 'order' AS source, unnest(${orders}::VARCHAR[]) AS subject, NULL::VARCHAR AS parent_id`;
  const rows = await session.all<{ subject: string; order_number: string | null }>(
    await withOrderNumbers(home, run, asBreaks),
  );
  return new Map(rows.map((row) => [row.subject, row.order_number]));
}

/** A page of one statement's lines, each with what it says and where it ended. */
export async function linesOf(
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  request: LineRequest,
): Promise<StatementLines> {
  const placed = await placedStatements(home, run, session);
  const its = (rows: Relation): Relation => sql`FROM ${rows} WHERE id = ${request.statement}`;
  const columns = sql`file_position::INTEGER AS position, currency, opening_minor AS opening`;
  const [header] = placed ? await session.all<Header>(sql`SELECT ${columns} FROM ${its(placed.statements)}`) : [];
  if (!placed || !header) throw noStatement(`run ${run.id} has no statement "${request.statement}"`);

  const lines = await session.materialize(its(placed.lines));
  const matching = await session.count(lines);
  const texts = await textsOf(home, run, session, [header.position]);
  const rows = await session.all<LineRow>(pageOf(lines, texts, header, request));

  const orders = rows.flatMap(({ status, matched }) => (status === 'customer_payment' && matched) || []);
  const numbers = await numbersOf(home, run, session, orders);
  const asLine = ({ matched, ...row }: LineRow): StatementLine => ({
    ...row,
    matchedTo: (matched ?? []).map((id) => ({ id, name: numbers.get(id) ?? id })),
  });
  return { matching, lines: rows.map(asLine) };
}
