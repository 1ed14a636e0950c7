import { type Relation, type Schema, sql, unionAll } from '../../core/sql.js';
import { runStep, type StepContext, type StepWork } from '../../steps/step.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import { match } from '../matching/step.js';
import { byFeedTogether } from '../rules/deliveries.js';
import { deliveriesOf } from '../rules/families.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import { deliveryCount, feedDeliveries, isDetailed, parsedFiles } from '../stored/deliveries.js';
import { linkingIn } from '../stored/layers.js';
import { linkingOf } from '../stored/matches.js';
import { detailsIn, type Scope, type ScopeFacts } from '../stored/scope.js';
import { chooseBase } from './base.js';
import { findTouched } from './touched.js';

/**
 * Finds what this run must compute: everything, or only the families that differ from an earlier result. Matching comes
 * first, since its links join families.
 */
export async function findScope(context: StepContext<ReconcileSettings>): Promise<number> {
  await match(context);
  const files = parsedFiles(context.home, context.run.id);
  const linking = linkingOf(context.home, context.run.id);
  const { cutoff, choices } = context.run.request.settings;
  const dependsOn = { files: files.map((file) => file.key).sort(), cutoff, choices, matched: linking[0]?.key };
  const step = { name: 'scope', version: versionOf('scope'), dependsOn, compress: true };

  const scope: Scope = await runStep(context, step, async (work): Promise<ScopeFacts> => {
    const base = await chooseBase(context, files);
    const touched = base && (await findTouched(context, work.session, base));
    const areBare = (others: readonly Checkpoint[]): boolean =>
      !choices && ![...files, ...linking, ...others].some(isDetailed);
    if (!base || !touched) return { base: null, hasBareDetails: areBare([]) };

    // What the two match steps deliver is taken like a file that has changed.
    const holders = { kept: touched.files, added: linking, removed: linkingIn(context.home, base.layer) };
    const hasBareDetails = areBare([...base.removed, ...holders.removed]);
    await saveFamilies(context, work, holders, touched.keys, detailsIn({ hasBareDetails }));
    const [added, removed] = [base.added.map(({ id }) => id), base.removed.map(({ id }) => id)];
    work.needs([base.layer.id, ...base.layer.needs, ...added]);
    const rowsElsewhere = deliveryCount([...base.added, ...base.removed]);
    return { base: { id: base.layer.id, key: base.layer.key }, added, removed, rowsElsewhere, hasBareDetails };
  });
  return scope.id;
}

async function saveFamilies(
  { home }: StepContext,
  { save }: StepWork,
  holders: Record<'kept' | 'added' | 'removed', readonly Checkpoint[]>,
  keys: Relation,
  details: Schema,
): Promise<void> {
  await byFeedTogether(async (feed) => {
    const marked: Relation[] = [];
    for (const [change, files] of Object.entries(holders)) {
      if (change !== 'kept' && !files.some(({ tables }) => feed in tables)) continue;
      marked.push(sql`SELECT *, ${change} AS change FROM ${await feedDeliveries(home, files, feed, details)}`);
    }
    await save(feed, deliveriesOf(unionAll(marked), feed, keys));
  });
}
