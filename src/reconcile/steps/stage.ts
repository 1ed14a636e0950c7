import type { Relation } from '../../core/sql.js';
import { runStep, type StepContext } from '../../steps/step.js';
import { choicesIn } from '../rules/choices.js';
import { type ByFeed, byFeed, byFeedTogether, eligible, FEEDS, type Feed, refused } from '../rules/deliveries.js';
import { recordsOfRepeatedIds } from '../rules/exports/resolve.js';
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
    const how = { cutoff, reports, choices: choicesIn(feed, context.run.request.settings.choices) };
    await save('repeated', await recordsOfRepeatedIds(session, eligible(deliveries, cutoff), how));
    return {};
  });
  return checkpoint.id;
}

export function stagedTables(
  { home }: StepContext,
  staged: Staged,
  table: 'refused' | 'repeated',
): Promise<ByFeed<Relation>> {
  return byFeedTogether((feed) => home.checkpoints.read(home.checkpoints.get(staged.feeds[feed]), table));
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
