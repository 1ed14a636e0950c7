import { type Relation, sql } from '../core/sql.js';
import type { Session } from '../duckdb/session.js';
import type { ReconcileSettings } from '../reconcile/settings.js';
import { readableRun } from '../runs/readable-run.js';
import { type Close, closesBefore } from '../store/closes.js';
import type { Home } from '../store/home.js';
import { draftMonth } from './draft.js';
import { periodOf } from './period.js';
import { postingsOf } from './stored.js';

/** Computes a close again from its run and the closes before it. Gives the postings that only one of the two has. */
export async function postingsThatDiffer(home: Home, session: Session, close: Close): Promise<Relation> {
  const { timezone, lastDecision, opening } = close.details;
  const run = await readableRun<ReconcileSettings>(home, close.run, { signal: session.signal });
  const earlier = closesBefore(home.decisions, close);
  const period = periodOf(close.subject, timezone);
  const draft = await draftMonth(home, session, { run, period, earlier, lastDecision, opening });
  const [sealed, computed] = [await postingsOf(home, [close]), await draft.postings()];
  return sql`
    SELECT 'sealed' AS side, * FROM (${sealed} EXCEPT ALL ${computed})
    UNION ALL
    SELECT 'computed', * FROM (${computed} EXCEPT ALL ${sealed})`;
}
