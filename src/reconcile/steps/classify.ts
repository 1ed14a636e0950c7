import { type Relation, sql } from '../../core/sql.js';
import { together } from '../../core/together.js';
import { runStep, type StepContext } from '../../steps/step.js';
import { classifiedCaptures, classifiedRefunds, refundedCaptures, unmatched, withStatus } from '../rules/classify.js';
import { type ByFeed, byFeed, byFeedTogether, FEEDS, type Feed } from '../rules/deliveries.js';
import { overRefunded } from '../rules/exports/capture-groups.js';
import { resolve } from '../rules/exports/resolve.js';
import { EXPORT_RULES } from '../rules/exports/rule-list.js';
import { acceptedRecords, REPEATED } from '../rules/identity.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import { isExport, parsedFiles } from '../stored/deliveries.js';
import { linkingOf } from '../stored/matches.js';
import { type Scope, scopeIdentity, sizeOfScope } from '../stored/scope.js';
import { eligibleInScope, type Staged, stagedTables } from './stage.js';

type Context = StepContext<ReconcileSettings>;

export interface Classified extends Staged {
  classified: number;
}

const amendedTable = (feed: Feed): string => `amended_${feed}s`;

/** Matches captures to orders and refunds to captures. What exports say is first resolved into plain records. */
export async function classify(context: Context, staged: Staged): Promise<Classified> {
  const scope: Scope = context.home.checkpoints.get(staged.scope);
  const step = { name: 'classify', version: versionOf('classify'), dependsOn: scopeIdentity(scope) };
  const checkpoint = await runStep(context, step, async ({ session, save }) => {
    const eligible = await eligibleInScope(context, staged);
    const repeated = await stagedTables(context, staged, 'repeated');
    const cutoff = BigInt(context.run.request.settings.cutoff);
    const size = sizeOfScope(context, scope);
    const [linking] = linkingOf(context.home, context.run.id);
    const matches = linking && (await context.home.checkpoints.read(linking, 'matches'));
    const { choices } = context.run.request.settings;
    const rules = linking || parsedFiles(context.home, context.run.id).some(isExport) ? EXPORT_RULES : [];
    const { amended, groups } = await resolve(session, { eligible, repeated, cutoff, size, matches, choices }, rules);
    for (const feed of FEEDS) {
      if (amended[feed]) repeated[feed] = await save(amendedTable(feed), sql`SELECT ${REPEATED} FROM ${amended[feed]}`);
    }
    const records = byFeed((feed) => acceptedRecords(eligible[feed], repeated[feed]));

    const [orphans, refunded] = await together([
      save('unmatched_captures', unmatched(classifiedCaptures(records.capture, records.order))),
      session.materialize(refundedCaptures(records.capture, records.refund)),
    ]);
    const captures = withStatus(refunded, orphans);
    const refunds = await save('refunds', classifiedRefunds(records.refund, captures));
    await save('over_refunded', overRefunded(captures, refunds, groups));
    return {};
  });
  return { ...staged, classified: checkpoint.id };
}

/** The records that are not simply their one delivery. If no rule ran on a feed, they are those that were staged. */
export async function repeatedOf(context: Context, input: Classified): Promise<ByFeed<Relation>> {
  const { checkpoints } = context.home;
  const classified = checkpoints.get(input.classified);
  const staged = await stagedTables(context, input, 'repeated');
  return byFeedTogether(async (feed) => {
    const table = amendedTable(feed);
    const records = table in classified.tables ? await checkpoints.read(classified, table) : staged[feed];
    return sql`SELECT ${REPEATED} FROM ${records}`;
  });
}
