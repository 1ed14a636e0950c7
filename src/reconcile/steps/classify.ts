import { type Relation, sql } from '../../core/sql.js';
import { runStep, type StepContext, type StepWork } from '../../steps/step.js';
import {
  classifiedCaptures,
  classifiedRefunds,
  overRefundedCaptures,
  refundedCaptures,
  unmatched,
  withStatus,
} from '../rules/classify.js';
import { type ByFeed, byFeed, byFeedInTurn } from '../rules/deliveries.js';
import { overRefundedWithPools, type Pools } from '../rules/exports/pools.js';
import { resolve } from '../rules/exports/resolve.js';
import { acceptedRecords, REPEATED } from '../rules/identity.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import { type Scope, scopeIdentity } from './scope.js';
import { eligibleInScope, type Staged, stagedTables } from './stage.js';

type Context = StepContext<ReconcileSettings>;

export interface Classified extends Staged {
  classified: number;
}

/** Matches captures to orders and refunds to captures. What exports say is first resolved into plain records. */
export async function classify(context: Context, staged: Staged): Promise<Classified> {
  const scope: Scope = context.home.checkpoints.get(staged.scope);
  const step = { name: 'classify', version: versionOf('classify'), dependsOn: scopeIdentity(scope) };
  const checkpoint = await runStep(context, step, async (work) => {
    const { session, save } = work;
    const eligible = await eligibleInScope(context, staged);
    const revised = await stagedTables(context, staged, 'repeated');
    const { repeated, pools } = scope.facts.isDetailed
      ? await saveResolution(work, eligible, revised, BigInt(context.run.request.settings.cutoff))
      : { repeated: revised };
    const records = byFeed((feed) => acceptedRecords(eligible[feed], repeated[feed]));

    const orphans = await save('unmatched_captures', unmatched(classifiedCaptures(records.capture, records.order)));
    const captures = await session.materialize(withStatus(refundedCaptures(records.capture, records.refund), orphans));
    const refunds = await save('refunds', classifiedRefunds(records.refund, captures));
    await save(
      'over_refunded',
      pools ? overRefundedWithPools(captures, refunds, pools) : overRefundedCaptures(captures, refunds),
    );
    return {};
  });
  return { ...staged, classified: checkpoint.id };
}

async function saveResolution(
  { session, save }: StepWork,
  eligible: ByFeed<Relation>,
  revised: ByFeed<Relation>,
  cutoff: bigint,
): Promise<{ repeated: ByFeed<Relation>; pools?: Pools }> {
  const { amended, pools } = await resolve(session, eligible, revised, cutoff);
  const repeated = await byFeedInTurn((feed) =>
    save(`amended_${feed}s`, sql`SELECT ${REPEATED} FROM ${amended[feed]}`),
  );
  return { repeated, pools };
}

/** The records that are not simply their one delivery. */
export function repeatedOf(context: Context, input: Classified): Promise<ByFeed<Relation>> {
  const { checkpoints } = context.home;
  const scope: Scope = checkpoints.get(input.scope);
  if (!scope.facts.isDetailed) return stagedTables(context, input, 'repeated');
  return byFeedInTurn((feed) => checkpoints.read(checkpoints.get(input.classified), `amended_${feed}s`));
}
