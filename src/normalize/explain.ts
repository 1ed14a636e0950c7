import { formatMoney } from '../core/currencies.js';
import { type Relation, sql } from '../core/sql.js';
import { count, style, table } from '../core/terminal.js';
import type { Session } from '../duckdb/session.js';
import { describeOrigin, MORE, type Origin } from '../steps/origin.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import type { NormalizedLine, NormalizedOrder, RejectedRecord } from './rows.js';
import { lines, orders, rejects } from './rules/tables.js';
import { fatesOf, parsedPieces } from './stored.js';

/** What a normalization made of one order id. */
export interface EventStory {
  kind: 'event';
  /** Every record that has the id: first the one that became the order, which has no `reasons`. */
  records: (Origin & { reasons: string[] })[];
  order: Pick<NormalizedOrder, 'order_id' | 'customer_id' | 'currency' | 'item_count' | 'gross_minor'> | null;
  lines: Pick<NormalizedLine, 'line_id' | 'sku' | 'quantity' | 'unit_price_minor' | 'gross_minor'>[];
  truncated: boolean;
}

const MAX_RECORDS = 1000;

export async function eventStoryOf(
  home: Home,
  run: Run,
  session: Session,
  id: string,
): Promise<EventStory | undefined> {
  const fates = await fatesOf(home, session, parsedPieces(home, run.id), home.steps.checkpoint(run.id, 'repeats'));
  const withId = (rows: Relation): Relation => sql`FROM ${rows} WHERE order_id = ${id}`;
  // An invalid record has no id of its own, and may not even be JSON, so its text is searched.
  const naming = sql`'"order_id"\\s*:\\s*' || regexp_escape(${JSON.stringify(id)})`;
  const rejected = sql`FROM ${fates.rejected} WHERE order_id = ${id} OR regexp_matches(try(decode(raw)), ${naming})`;

  const [accepted] = await session.all<NormalizedOrder>(orders(withId(fates.accepted)));
  const refused = await session.all<RejectedRecord>(sql`FROM ${rejects(rejected)} LIMIT ${MAX_RECORDS + 1}`);
  const found = [...(accepted ? [{ ...accepted, reasons: [] }] : []), ...refused.slice(0, MAX_RECORDS)];
  if (found.length === 0) return undefined;

  const records = found.map(({ source_id, source_sha256, line_number, raw_record_base64, reasons }) => ({
    file: source_id,
    sha256: source_sha256,
    line: Number(line_number),
    text: Buffer.from(raw_record_base64, 'base64')
      .toString()
      .replace(/\r?\n$/, ''),
    reasons,
  }));
  const truncated = refused.length > MAX_RECORDS;
  if (!accepted) return { kind: 'event', records, order: null, lines: [], truncated };

  const { order_id, customer_id, currency, item_count, gross_minor } = accepted;
  const items = sql`SELECT line_id, sku, quantity, unit_price_minor, gross_minor FROM ${lines(withId(fates.kept))}`;
  const order = { order_id, customer_id, currency, item_count, gross_minor };
  return { kind: 'event', records, order, lines: await session.all(items), truncated };
}

export function describeEvents({ records, order, lines, truncated }: EventStory): string[] {
  const fate = (reasons: readonly string[]): string =>
    reasons.length === 0 ? style('green', 'accepted') : style('yellow', `rejected: ${reasons.join(', ')}`);
  const listed = records.map((record) => `${fate(record.reasons)}\n  ${describeOrigin(record)}`).join('\n');
  const story = [listed, truncated ? MORE : ''];
  if (!order) return [...story, style('bold', 'It is in no order.')];

  const amount = (minor: bigint): string => formatMoney(minor, order.currency);
  const rows = lines.map((line) => [
    line.line_id,
    line.sku,
    count(line.quantity),
    amount(line.unit_price_minor),
    amount(line.gross_minor),
  ]);
  const total = ['Total', '', '', '', amount(order.gross_minor)];
  return [...story, table(['Line', 'SKU', 'Quantity', 'Unit price', order.currency], [...rows, total])];
}
