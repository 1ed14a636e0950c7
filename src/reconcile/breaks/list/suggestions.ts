import { groupedBy } from '../../../core/groups.js';
import { type Relation, sql, unionAll } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { suggestionsForOwnCaptures } from '../../matching/own-layouts.js';
import type { ReconcileSettings } from '../../settings.js';
import { feedDeliveries, isExport, parsedFiles } from '../../stored/deliveries.js';
import { BREAK_ID, HAS_ENDED } from '../rules/model.js';
import { storedBreaks, tableIfAny } from '../stored.js';
import { withOrderNumbers } from './order-numbers.js';

/** An order that a payment is likely to be for. */
export interface OrderSuggestion {
  order: string;
  /** The number by which staff know it, if the shop's export gives one. */
  orderNumber: string | null;
  /** What speaks for it and against it, each as a clause. */
  reasons: string[];
}

/** Each suggestion with its `order_number`, and the `id` of its break. */
export function numberedSuggestions(home: Home, run: Run, suggestions: Relation): Promise<Relation> {
  const asOrders = sql`
    SELECT ${BREAK_ID} AS id, rank, reasons, 'order' AS source, order_id AS subject, NULL::VARCHAR AS parent_id FROM ${suggestions}`;
  return withOrderNumbers(home, run, asOrders);
}

/** The breaks of the listed captures that are in daybook's own layout and have no order. */
async function ownCapturesAmong(
  home: Home,
  run: Run,
  standing: Relation,
  listed: Relation,
): Promise<Relation | undefined> {
  const files = parsedFiles(home, run.id).filter(({ tables }) => 'capture' in tables);
  const own = files.filter((file) => !isExport(file));
  if (own.length === 0) return undefined;
  const captures = sql`
    FROM ${standing} WHERE source = 'capture' AND kind = 'missing_order' AND ${BREAK_ID} IN (SELECT id FROM ${listed})`;
  if (own.length === files.length) return captures;
  return sql`FROM ${captures} SEMI JOIN ${await feedDeliveries(home, own, 'capture')} ON record_id = subject`;
}

/** The suggestions of the `listed` breaks, by their ids. `breaks` are all of the run's. */
export async function suggestionsOf(
  home: Home,
  run: Run,
  session: Session,
  { breaks, listed }: { breaks: Relation; listed: Relation },
): Promise<(id: string) => OrderSuggestion[]> {
  const standing = sql`FROM ${breaks} WHERE NOT ${HAS_ENDED}`;
  const own = await ownCapturesAmong(home, run, standing, listed);
  const parts = [
    await tableIfAny(home, storedBreaks(home, run.id), 'suggestions'),
    own && (await suggestionsForOwnCaptures(session, own, standing, run.request.settings as ReconcileSettings)),
  ].filter((part) => part !== undefined);
  if (parts.length === 0) return () => [];

  const rows = await session.all<OrderSuggestion & { id: string }>(sql`
    SELECT id, order_id AS "order", order_number AS "orderNumber", reasons
    FROM ${await numberedSuggestions(home, run, unionAll(parts))} ORDER BY rank`);
  const byBreak = groupedBy(rows, ({ id }) => [id]);
  return (id) => (byBreak.get(id) ?? []).map(({ order, orderNumber, reasons }) => ({ order, orderNumber, reasons }));
}
