import type { Steps } from '../activities/index.js';
import { together } from '../core/together.js';
import { reconcileInPartitions } from './split.js';

export async function reconcile(steps: Steps, run: string, partitionDeliveries?: number): Promise<void> {
  const { batches } = await steps.buildManifest(run);
  const needSettling = await together(batches.map((batch) => steps.parseFiles(run, batch)));
  if (needSettling.includes(true)) await steps.settle(run);
  const scope = await steps.findScope(run);
  const partitions = partitionDeliveries ? await steps.countPartitions(run, { scope, partitionDeliveries }) : 1;
  if (partitions > 1) await reconcileInPartitions(steps, run, { scope, batches, partitions });
  else await reconcileScope(steps, run, scope);
  await steps.findBreaks(run);
  await steps.publish(run);
}

async function reconcileScope(steps: Steps, run: string, scope: number): Promise<void> {
  const [order, capture, refund] = await together([
    steps.stage(run, { scope, feed: 'order' }),
    steps.stage(run, { scope, feed: 'capture' }),
    steps.stage(run, { scope, feed: 'refund' }),
  ]);
  const classified = await steps.classify(run, { scope, feeds: { order, capture, refund } });
  await steps.aggregate(run, classified);
}
