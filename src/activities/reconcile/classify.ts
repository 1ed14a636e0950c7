import {
  classifiedCaptures,
  classifiedRefunds,
  overRefundedCaptures,
  refundedCaptures,
  unmatched,
  withStatus,
} from '../../rules/reconcile/classify.js';
import { RECONCILE_RULES, type ReconcileSettings } from '../../rules/reconcile/settings.js';
import { runStep, type StepContext } from '../step.js';
import { scopeIdentity } from './scope.js';
import { type Staged, stagedRecords } from './stage.js';

export interface Classified extends Staged {
  classified: number;
}

/** Matches captures to orders and refunds to captures. */
export async function classify(context: StepContext<ReconcileSettings>, staged: Staged): Promise<Classified> {
  const dependsOn = scopeIdentity(context.home.checkpoints.get(staged.scope));
  const checkpoint = await runStep(
    context,
    { name: 'classify', version: RECONCILE_RULES, dependsOn },
    async ({ session, save }) => {
      const records = await stagedRecords(context, staged);
      const orphans = await save('unmatched_captures', unmatched(classifiedCaptures(records.capture, records.order)));
      const captures = await session.materialize(
        withStatus(refundedCaptures(records.capture, records.refund), orphans),
      );
      const refunds = await save('refunds', classifiedRefunds(records.refund, captures));
      await save('over_refunded', overRefundedCaptures(captures, refunds));
      return {};
    },
  );
  return { ...staged, classified: checkpoint.id };
}
