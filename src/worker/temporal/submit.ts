import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, WorkflowFailedError, type WorkflowHandle } from '@temporalio/client';
import { ApplicationFailure, CancelledFailure } from '@temporalio/common';
import { CancelledError, DaybookError, messageOf } from '../../errors.js';
import { type Failure, reviveFailure } from '../../failure.js';
import type { Sharing } from '../../workflows/sharing.js';

/** Nothing else closes a workflow whose command and worker were both killed. */
const ABANDON_AFTER = '48 hours';
const CANCEL_GRACE_MS = 5000;

export interface Submission {
  job: string;
  run: string;
  workflowId: string;
  taskQueue: string;
  sharing: Sharing | undefined;
}

/** Starts a run's workflow. The caller holds the run's lock, so an earlier workflow of that run has no owner. */
export async function submit(client: Client, submission: Submission, signal: AbortSignal): Promise<WorkflowHandle> {
  signal.throwIfAborted();
  const { job, run, workflowId, taskQueue, sharing } = submission;
  const started = client.workflow.start(job, {
    args: sharing ? [run, sharing] : [run],
    workflowId,
    taskQueue,
    workflowIdConflictPolicy: 'TERMINATE_EXISTING',
    workflowExecutionTimeout: ABANDON_AFTER,
  });
  // A server that cannot write keeps the call retrying for minutes.
  const over = new AbortController();
  const aborted = once(signal, 'abort', { signal: over.signal }).then(() => Promise.reject(new CancelledError()));
  return Promise.race([started, aborted]).finally(() => over.abort());
}

/** Waits for a workflow to end, cancelling it if `signal` aborts. It fails as the direct engine would have. */
export async function outcome(client: Client, handle: WorkflowHandle, signal: AbortSignal): Promise<void> {
  const over = new AbortController();
  try {
    await Promise.race([handle.result(), cancelOnAbort(client, handle, signal, over.signal)]);
  } catch (error) {
    throw error instanceof WorkflowFailedError ? errorOf(error) : error;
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
  if (!signal.aborted) await once(signal, 'abort', { signal: over });
  client.withAbortSignal(over, () => handle.cancel()).catch(() => {});
  // A cancellation needs a worker that answers.
  await sleep(CANCEL_GRACE_MS, undefined, { signal: over });
  await terminate(client, handle);
  throw new CancelledError();
}

function errorOf(failed: WorkflowFailedError): Error {
  let cause: Error = failed;
  while (cause.cause instanceof Error) cause = cause.cause;
  if (cause instanceof CancelledFailure) return new CancelledError();
  if (cause instanceof ApplicationFailure && cause.details?.[0]) return reviveFailure(cause.details[0] as Failure);
  return new DaybookError({
    code: 'workflow_ended',
    problem: `Temporal ended the run: ${messageOf(cause)}`,
    remedy: 'Retry it; finished steps are reused.',
  });
}
