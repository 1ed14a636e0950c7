import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { CancelledError } from '../../core/errors.js';
import type { Assignment } from '../engine.js';
import { hasWorker, homePrefix, workerQueue } from './queues.js';
import { type Endpoint, holdServer, type Server } from './server.js';
import { type SharedAssignment, withSharing } from './sharing.js';

const WORKER_CHECK_MS = 250;

/** Runs a run's workflow on Temporal: on the home's long-lived worker while one is alive, otherwise on its own. */
export async function runOnTemporal(assignment: Assignment): Promise<void> {
  try {
    const server = await holdServer(assignment.home, assignment);
    await runOn(server, assignment).finally(() => server.release());
  } catch (error) {
    throw assignment.signal.aborted ? new CancelledError() : error;
  }
}

async function runOn(server: Server, assignment: Assignment): Promise<void> {
  // The SDK loads while an embedded server boots. A client of a long-lived worker never loads the larger half.
  const thin = hasWorker(assignment.home);
  const [{ openClient, explained }] = await Promise.all([import('./client.js'), thin || import('./worker.js')]);
  const endpoint = await server.endpoint();
  const { client, close } = await openClient(endpoint, assignment.signal);
  try {
    await withSharing(client, assignment, async (shared) => {
      if (thin && (await runOnHomeWorker(client, shared)) === 'completed') return;
      await runOnOwnWorker(endpoint, client, shared);
    });
  } catch (error) {
    throw explained(endpoint, error);
  } finally {
    close();
  }
}

async function runOnHomeWorker(client: Client, assignment: SharedAssignment): Promise<'completed' | 'left'> {
  const { outcome, submit } = await import('./submit.js');
  const handle = await submit(client, assignment, workerQueue(assignment.home));
  const over = new AbortController();

  async function workerLeaves(): Promise<'left'> {
    while (hasWorker(assignment.home)) await sleep(WORKER_CHECK_MS, undefined, { signal: over.signal });
    assignment.notify("The home's worker has stopped, so this command carries on by itself.");
    return 'left';
  }

  const completes = outcome(client, handle, assignment).then(() => 'completed' as const);
  return Promise.race([completes, workerLeaves()]).finally(() => over.abort());
}

async function runOnOwnWorker(endpoint: Endpoint, client: Client, assignment: SharedAssignment): Promise<void> {
  const [{ outcome, submit, terminate }, { jobSteps, startWorker }] = await Promise.all([
    import('./submit.js'),
    import('./worker.js'),
  ]);
  // A queue of its own, so that no other worker picks the run up, and no poll of a killed one swallows a task.
  const taskQueue = `${homePrefix(assignment.home)}-${randomUUID()}`;
  const handle = await submit(client, assignment, taskQueue);
  try {
    const worker = await startWorker(endpoint, jobSteps(assignment.home, taskQueue));
    await Promise.race([outcome(client, handle, assignment), worker.stopped]).finally(() => worker.stop());
  } catch (error) {
    // Nobody else serves this queue. A cancellation has closed the workflow already.
    if (!assignment.signal.aborted) await terminate(client, handle);
    throw error;
  }
}
