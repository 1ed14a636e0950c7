import { type Relation, sql } from '../../../core/sql.js';
import { tidyId } from '../../../files/read/values/ids.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { feedDeliveries, isExport, parsedFiles } from '../../stored/deliveries.js';
import { ORDER_OF_BREAK } from '../finders/index.js';

// A shop's export gives an order an id, such as 6100000032768, and the number that staff know, such as #1783.

/** Reading a file drops the number sign. */
const AS_PRINTED = sql`if(regexp_matches(alias, '^[0-9]'), '#' || alias, alias)`;

/** Each `order_id` among some deliveries of orders, with its `order_number`. */
export const numbersAmong = (deliveries: Relation): Relation => sql`
  SELECT record_id AS order_id, min(${AS_PRINTED}) AS order_number FROM ${deliveries}
  WHERE kind = 'order' AND alias IS NOT NULL GROUP BY record_id`;

/** Only an export gives numbers. */
async function exportedOrders(home: Home, run: Run): Promise<Relation | undefined> {
  const exports = parsedFiles(home, run.id).filter((file) => isExport(file) && 'order' in file.tables);
  return exports.length > 0 ? feedDeliveries(home, exports, 'order') : undefined;
}

export async function allOrderNumbers(home: Home, run: Run): Promise<Relation | undefined> {
  const orders = await exportedOrders(home, run);
  return orders && numbersAmong(orders);
}

/** Adds each break's `order_id` and `order_number`. Without an export of orders it reads no file. */
export async function withOrderNumbers(home: Home, run: Run, breaks: Relation): Promise<Relation> {
  const withOrders = sql`SELECT *, ${ORDER_OF_BREAK} AS order_id FROM ${breaks}`;
  const orders = await exportedOrders(home, run);
  if (!orders) return sql`SELECT *, NULL::VARCHAR AS order_number FROM ${withOrders}`;
  const numbers = numbersAmong(sql`FROM ${orders} WHERE record_id IN (SELECT order_id FROM break)`);
  return sql`
    WITH break AS MATERIALIZED (${withOrders})
    SELECT break.*, order_number FROM break LEFT JOIN ${numbers} USING (order_id)`;
}

/** For each number, the ids of the orders that have it. A number can repeat, as when two shops share a job. */
export async function ordersNumbered(
  home: Home,
  run: Run,
  numbers: readonly string[],
  signal?: AbortSignal,
): Promise<Map<string, string[]>> {
  if (numbers.length === 0) return new Map();
  const orders = await feedDeliveries(home, parsedFiles(home, run.id), 'order');
  const query = sql`
    SELECT name, list(DISTINCT record_id) AS ids
    FROM (
      SELECT name, ${tidyId(sql`regexp_replace(name, '^order:', '')`)} AS tidied
      FROM (SELECT unnest(${numbers}::VARCHAR[]) AS name)
    )
    JOIN ${orders} ON coalesce(alias, record_id) = tidied
    GROUP BY name`;
  const rows = await home.tables.withSession((session) => session.all<{ name: string; ids: string[] }>(query), signal);
  return new Map(rows.map(({ name, ids }) => [name, ids]));
}
