import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { expect, test } from 'vitest';
import { ROOT } from '../support/daybook.js';
import { closedWorkflows, expectDone, JOB, sharedServer, shop } from './shop.js';

// After changing the workflow on purpose, run this file with SAVE_HISTORY=1.
const SAVED = join(ROOT, 'test/fixtures/reconcile-history.json');

Runtime.install({
  logger: new DefaultLogger('ERROR'),
  telemetryOptions: { logging: { filter: 'ERROR', forward: {} } },
});

const server = sharedServer();

const replay = (history) =>
  Worker.runReplayHistory(
    { workflowBundle: { codePath: join(ROOT, 'dist/workflows/bundle.js') } },
    JSON.parse(history),
  );

/** Without the worker's identity, `pid@host`. */
const anonymous = (history) => history.replace(/"\d+@[^"]*"/g, '"daybook"');

test("a fresh run's history replays", async () => {
  const books = shop(server.env);
  expectDone(await books.run(JOB));
  const [{ workflowId }] = await closedWorkflows(server.client, (await books.latest()).id);
  const history = historyToJSON(await server.client.workflow.getHandle(workflowId).fetchHistory());
  await expect(replay(history)).resolves.toBeUndefined();
  if (process.env.SAVE_HISTORY) writeFileSync(SAVED, `${anonymous(history)}\n`);
});

test('the saved history replays', async () => {
  await expect(replay(readFileSync(SAVED, 'utf8'))).resolves.toBeUndefined();
});

test('a history with another step does not', async () => {
  const altered = readFileSync(SAVED, 'utf8').replace('"classify"', '"categorize"');
  await expect(replay(altered)).rejects.toThrow(/nondeterminism/i);
});
