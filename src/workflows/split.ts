import type { Steps } from '../activities/index.js';
import { together } from '../core/together.js';
import type { Batch } from '../steps/batches.js';

interface Split {
  scope: number;
  batches: readonly Batch[];
  partitions: number;
}

/** Takes the place of stage, classify and aggregate in a reconciliation that is too large for one worker. */
export async function reconcileInPartitions(steps: Steps, run: string, split: Split): Promise<void> {
  const { scope, batches, partitions } = split;
  const each = Array.from({ length: partitions }, (_, index) => ({ index, of: partitions }));
  await together(batches.map((batch) => steps.deal(run, { batch, partitions })));
  await together(each.map((partition) => steps.regroup(run, 'refund', partition)));
  await together(each.map((partition) => steps.regroup(run, 'capture', partition)));
  await together(each.map((partition) => steps.reconcilePartition(run, partition)));
  await steps.mergePartitions(run, { scope, partitions });
}
