import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, WorkflowFailedError, type WorkflowHandle } from '@temporalio/client';
import { CancelledError } from '../../core/errors.js';
import type { Assignment } from '../engine.js';
import { errorBehind } from './failures.js';
import { workflowId } from './queues.js';
import type { SharedAssignment } from './sharing.js';
import { aborted, unlessAborted } from './waiting.js';

/** Nothing else closes a workflow whose command and worker were both killed. */
const ABANDON_AFTER = '48 hours';
const CANCEL_GRACE_MS = 5000;

/** Starts a run's workflow. The caller holds the run's lock, so an earlier workflow of that run has no owner. */
export async function submit(client: Client, assignment: SharedAssignment, taskQueue: string): Promise<WorkflowHandle> {
  const { home, run, sharing, signal } = assignment;
  signal.throwIfAborted();
  const { job, request } = home.runs.get(run);
  const usual = sharing ? [run, sharing] : [run];
  const started = client.workflow.start(job, {
    args: request.pull ? [run, sharing, request.pull.sources.length] : usual,
    workflowId: workflowId(home, run),
    taskQueue,
    workflowIdConflictPolicy: 'TERMINATE_EXISTING',
    workflowExecutionTimeout: ABANDON_AFTER,
  });
  return unlessAborted(started, signal);
}

/** Waits for a workflow to end, cancelling it if `signal` aborts. It fails as the direct engine would have. */
export async function outcome(client: Client, handle: WorkflowHandle, { home, signal }: Assignment): Promise<void> {
  const over = new AbortController();
  try {
    await Promise.race([handle.result(), cancelOnAbort(client, handle, signal, over.signal)]);
  } catch (error) {
    throw error instanceof WorkflowFailedError ? errorBehind(home, error) : error;
  } finally {
    over.abort();
  }
}

/** Closes a workflow at once. If the server cannot be told, the workflow's time limit closes it. */
export async function terminate(client: Client, handle: WorkflowHandle): Promise<void> {
  await client.withDeadline(Date.now() + CANCEL_GRACE_MS, () => handle.terminate()).catch(() => {});
}

async function cancelOnAbort(
  client: Client,
  handle: WorkflowHandle,
  signal: AbortSignal,
  over: AbortSignal,
): Promise<never> {
  await aborted(signal, over);
  client.withAbortSignal(over, () => handle.cancel()).catch(() => {});
  // A cancellation needs a worker that answers.
  await sleep(CANCEL_GRACE_MS, undefined, { signal: over });
  await terminate(client, handle);
  throw new CancelledError();
}
