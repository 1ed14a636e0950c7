import { joinSql, type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Report } from '../../sources/layouts/source.js';
import { runStep, type StepContext } from '../../steps/step.js';
import { type ByFeed, byFeed, byFeedInTurn, eligible, FEEDS, type Feed, refused } from '../rules/deliveries.js';
import { IS_FROM_EXPORT } from '../rules/exports/entries.js';
import { revisedRecords } from '../rules/exports/revisions.js';
import { repeatedRecords, withRepeatedId } from '../rules/identity.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import { parsedFiles } from '../stored/deliveries.js';
import { reportsAmong } from '../stored/reports.js';
import { deliveriesInScope, type Scope, scopeIdentity } from '../stored/scope.js';

/** The checkpoints of the scope and of each feed's stage. */
export interface Staged {
  scope: number;
  feeds: ByFeed<number>;
}

/**
 * Applies the cutoff, and makes one record of each id. Most ids arrive once and pass as they are, so only the others are kept:
 * writing every accepted record again would cost more than all the later steps spend on deriving them.
 */
export async function stage(
  context: StepContext<ReconcileSettings>,
  input: { scope: number; feed: Feed },
): Promise<number> {
  const { feed } = input;
  const scope: Scope = context.home.checkpoints.get(input.scope);
  const cutoff = BigInt(context.run.request.settings.cutoff);
  const step = {
    name: 'stage',
    position: FEEDS.indexOf(feed),
    item: `${feed}s`,
    version: versionOf('stage'),
    dependsOn: [scopeIdentity(scope), feed],
  };
  const checkpoint = await runStep(context, step, async ({ session, save }) => {
    const deliveries = (await deliveriesInScope(context, scope))[feed];
    await save('refused', refused(deliveries, cutoff));
    const reports = reportsAmong(parsedFiles(context.home, context.run.id));
    await save('repeated', await recordsOfRepeatedIds(session, eligible(deliveries, cutoff), cutoff, reports));
    return {};
  });
  return checkpoint.id;
}

/** An export may revise a record that it has listed before. In daybook's own feeds, any difference is a conflict. */
async function recordsOfRepeatedIds(
  session: Session,
  deliveries: Relation,
  cutoff: bigint,
  reports: readonly Report[],
): Promise<Relation> {
  const repeats = await session.materialize(withRepeatedId(deliveries));
  const revisable = sql`SELECT record_id FROM ${repeats} WHERE ${IS_FROM_EXPORT}`;
  const records = [repeatedRecords(sql`FROM ${repeats} ANTI JOIN ${revisable} USING (record_id)`)];
  if ((await session.all(sql`FROM ${revisable} LIMIT 1`)).length > 0) {
    records.push(revisedRecords(sql`FROM ${repeats} SEMI JOIN ${revisable} USING (record_id)`, cutoff, reports));
  }
  return sql`FROM (${joinSql(records, ' UNION ALL BY NAME ')})`;
}

export function stagedTables(
  { home }: StepContext,
  staged: Staged,
  table: 'refused' | 'repeated',
): Promise<ByFeed<Relation>> {
  return byFeedInTurn((feed) => home.checkpoints.read(home.checkpoints.get(staged.feeds[feed]), table));
}

export async function eligibleInScope(
  context: StepContext<ReconcileSettings>,
  staged: Staged,
): Promise<ByFeed<Relation>> {
  const scope: Scope = context.home.checkpoints.get(staged.scope);
  const cutoff = BigInt(context.run.request.settings.cutoff);
  const deliveries = await deliveriesInScope(context, scope);
  return byFeed((feed) => eligible(deliveries[feed], cutoff));
}
