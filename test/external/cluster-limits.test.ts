import { Client, Connection } from '@temporalio/client';
import { expect, onTestFinished, test } from 'vitest';
import { MAX_PARTITIONS } from '../../dist/reconcile/steps/split/partitions.js';
import { batchesOf } from '../../dist/steps/batches.js';
import { helperFailure } from '../../dist/worker/temporal/failures.js';
import { startWorker } from '../../dist/worker/temporal/worker.js';
import { startTemporal } from '../support/temporal.js';

const MAX_EVENTS = 51_200;

test("the largest split fills under half of Temporal's history", async () => {
  const temporal = await startTemporal();
  onTestFinished(() => temporal.stop());
  const address = temporal.env.TEMPORAL_ADDRESS;

  // The workflow is the real one. Its activities only answer, since their number is what matters here.
  const ticket = { folder: 'daybook-0123456789ab/0123456789ab', sha256: 'a'.repeat(64) };
  const answers = {
    buildManifest: { batches: batchesOf(Array(100_000).fill(10 ** 6)) },
    findScope: 1,
    countPartitions: MAX_PARTITIONS,
    placeOrder: { order: ticket },
    fillOrder: ticket,
    takeReceipt: false,
    mergePartitions: null,
    findBreaks: null,
    publish: null,
  };
  const activities = Object.fromEntries(Object.entries(answers).map(([name, answer]) => [name, async () => answer]));
  const endpoint = { connectionOptions: { address }, namespace: 'default', dataConverter: {} };
  const worker = await startWorker(endpoint, {
    taskQueue: 'limits',
    activities,
    concurrency: 50,
    failureOf: helperFailure,
  });
  onTestFinished(() => worker.stop());
  const connection = await Connection.connect({ address });
  onTestFinished(() => connection.close());

  const args = ['run', { queue: 'limits', folder: ticket.folder, partitionDeliveries: 1 }];
  const handle = await new Client({ connection }).workflow.start('reconcile', {
    args,
    workflowId: 'limits',
    taskQueue: 'limits',
  });
  await handle.result();
  const { historyLength } = await handle.describe();
  expect(historyLength).toBeGreaterThan(MAX_PARTITIONS * 9 * 3);
  expect(historyLength).toBeLessThan(MAX_EVENTS / 2);
});
