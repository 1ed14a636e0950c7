import { type Diff, diff } from '../../audit/index.js';
import { jobOf } from '../../jobs/index.js';
import type { Home } from '../../store/home.js';
import { numbersOf, type OrderNumbers } from '../tables/order-numbers.js';

export type Comparison = Diff & { orderNumbers: OrderNumbers };

const COMPARED_ROWS = 200;

/** Sealed runs never change, and a reader comes back to a comparison from each order that it lists. */
let last: Comparison | undefined;

/** What differs between two runs, with the numbers of the orders that it lists. */
export async function compareRuns(home: Home, before: string, after: string, signal: AbortSignal): Promise<Comparison> {
  if (last?.before.id === before && last.after.id === after) return last;
  const found = await diff(before, after, { home: home.path, limit: COMPARED_ROWS, signal });
  const run = home.runs.get(after);
  const all = await jobOf(run).orderNumbers?.(home, run);
  const ids = found.orders?.map(({ order_id }) => order_id) ?? [];
  last = { ...found, orderNumbers: await home.tables.withSession((session) => numbersOf(session, all, ids), signal) };
  return last;
}
