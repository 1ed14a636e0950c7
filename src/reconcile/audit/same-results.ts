import { isDeepStrictEqual } from 'node:util';
import { invariant } from '../../core/errors.js';
import { sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { haveSameRows } from '../../files/compare.js';
import type { StoredRun } from '../../steps/job.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { filesOf, findingsOf, layerOf } from '../stored/layers.js';

export async function haveSameFindings(home: Home, run: Run, fresh: Run, signal?: AbortSignal): Promise<boolean> {
  const sealed = await findingsOf(home, layerOf(home, run.id));
  const rebuilt = await findingsOf(home, layerOf(home, fresh.id));
  // The totals have shown that they are equally many.
  const lost = sql`
    SELECT 1 FROM (FROM ${sealed.orders} EXCEPT ALL FROM ${rebuilt.orders})
    UNION ALL SELECT 1 FROM (FROM ${sealed.exceptions} EXCEPT ALL FROM ${rebuilt.exceptions}) LIMIT 1`;
  return (await home.tables.withSession((session) => session.all(lost), signal)).length === 0;
}

/**
 * A ledger is not stored: it is derived from the parsed files, the cutoff and two small tables. Where all of those are
 * equal so are its rows, and deriving and sorting both would add half to a replay's cost.
 */
export async function haveSameLedger(session: Session, ...sides: [StoredRun, StoredRun]): Promise<boolean> {
  const [before, after] = await Promise.all(
    sides.map(async ({ home, run }) => {
      const layer = layerOf(home, run.id);
      const parsed = filesOf(home, layer).map((file) => JSON.stringify(file.tables));
      return { inputs: [layer.facts.cutoff, parsed.sort()], ...(await findingsOf(home, layer)) };
    }),
  );
  invariant(before && after, 'a comparison has two sides');
  return (
    isDeepStrictEqual(before.inputs, after.inputs) &&
    (await haveSameRows(session, before.repeated, after.repeated)) &&
    (await haveSameRows(session, before.exceptions, after.exceptions))
  );
}
