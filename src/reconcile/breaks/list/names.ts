import { sql } from '../../../core/sql.js';
import { tidyId } from '../../../files/read/values/ids.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { feedDeliveries, parsedFiles } from '../../stored/deliveries.js';

/** For each name that a shop prints, such as `#1003`, the ids that its order's break can have. Names can repeat. */
export async function orderBreakIds(
  home: Home,
  run: Run,
  names: readonly string[],
  signal?: AbortSignal,
): Promise<Map<string, string[]>> {
  if (names.length === 0) return new Map();
  const orders = await feedDeliveries(home, parsedFiles(home, run.id), 'order', true);
  const query = sql`
    SELECT name, list(DISTINCT 'order:' || record_id) AS ids
    FROM (
      SELECT name, ${tidyId(sql`regexp_replace(name, '^order:', '')`)} AS tidied
      FROM (SELECT unnest(${names}::VARCHAR[]) AS name)
    )
    JOIN ${orders} ON coalesce(alias, record_id) = tidied
    GROUP BY name`;
  const rows = await home.tables.withSession((session) => session.all<{ name: string; ids: string[] }>(query), signal);
  return new Map(rows.map(({ name, ids }) => [name, ids]));
}
