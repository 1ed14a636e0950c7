import { type Relation, sql, timestamp } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Origin } from '../../steps/origin.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import type { Delivery } from '../explain/fates.js';
import { type Place, readRows, Sources } from '../explain/origins.js';
import { allFeeds } from '../rules/books.js';
import { eligible, PAYLOAD } from '../rules/deliveries.js';
import type { ReconcileSettings } from '../settings.js';
import { bothSides, type Sides } from './movements.js';

/** A delivery that only one of the runs could count. One that is `gone` is placed in the first run's files. */
export interface Cause extends Delivery, Omit<Origin, 'text'> {
  change: 'new' | 'late' | 'gone';
}

export interface Causes {
  /** The first of them, in the order received. */
  causes: Cause[];
  causeCount: number;
}

type CauseRow = Omit<Cause, keyof Origin> & Place & { order_id: string; causeCount: number };

const MAX_CAUSES = 100;

const NAMES = sql`[record_id, parent_id, alias, order_ref, order_name, payment_id, undoes]`;

/** A row of an export can move a record that is not its own, such as by reversing it. They then share a name. */
const withKin = (own: Relation, all: Relation): Relation => sql`
  WITH own AS MATERIALIZED (${own}),
  known AS (SELECT DISTINCT order_id, unnest(list_append(${NAMES}, order_id)) AS name FROM own)
  FROM own
  UNION
  SELECT * EXCLUDE name FROM (SELECT *, unnest(${NAMES}) AS name FROM ${all} WHERE report IS NOT NULL) JOIN known USING (name)`;

/** Each order's causes. `moved` has the `order_id`, `source` and `record_id` of what counts differently. */
export async function causesOf(
  home: Home,
  runs: Sides<Run<ReconcileSettings>>,
  session: Session,
  moved: Relation,
): Promise<Map<string, Causes>> {
  const sources = { before: new Sources(home, runs.before), after: new Sources(home, runs.after) };
  const cutoffOf = (side: keyof typeof runs): bigint => BigInt(runs[side].request.settings.cutoff);
  const eligibleIn = async (side: keyof typeof runs): Promise<Relation> => {
    const deliveries = await sources[side].deliveries();
    return allFeeds((feed) => eligible(deliveries[feed], cutoffOf(side)));
  };
  const all = bothSides({ before: await eligibleIn('before'), after: await eligibleIn('after') });
  const own = sql`SELECT delivery.*, order_id FROM ${all} AS delivery JOIN ${moved} USING (source, record_id)`;
  const oneSided = sql`
    SELECT order_id, source, ${PAYLOAD}, received_at, kind, state, file_position, record_number,
      CASE WHEN side < 0 THEN 'gone' WHEN posted_at < ${timestamp(cutoffOf('before'))} THEN 'late' ELSE 'new' END AS change
    FROM ${sources.before.hasExports || sources.after.hasExports ? withKin(own, all) : own}
    WINDOW alike AS (PARTITION BY order_id, source, ${PAYLOAD}, report, kind, state, state_at, alias, order_ref)
    QUALIFY min(side) OVER alike = max(side) OVER alike`;
  const asReceived = sql`received_at, file_position, record_number, kind, change`;
  const rows = await readRows<CauseRow>(
    session,
    sql`
      SELECT *, (count(*) OVER (PARTITION BY order_id))::DOUBLE AS "causeCount" FROM ${oneSided}
      QUALIFY row_number() OVER (PARTITION BY order_id ORDER BY ${asReceived}) <= ${MAX_CAUSES}
      ORDER BY ${asReceived}`,
  );

  const [gone, come] = [rows.filter((row) => row.change === 'gone'), rows.filter((row) => row.change !== 'gone')];
  const located = [
    ...(await sources.before.withOrigins(gone, session.signal)),
    ...(await sources.after.withOrigins(come, session.signal)),
  ];
  const byOrder = new Map<string, Causes>();
  for (const { order_id, causeCount, text: _text, ...cause } of located) {
    const known = byOrder.get(order_id) ?? { causes: [], causeCount };
    known.causes.push(cause);
    byOrder.set(order_id, known);
  }
  return byOrder;
}
