/** The entry of the workflow bundle, which `scripts/build.mjs` builds. */
import {
  ActivityCancellationType,
  ActivityFailure,
  type ActivityOptions,
  ApplicationFailure,
  proxyActivities,
  workflowInfo,
} from '@temporalio/workflow';
import type { Steps } from '../activities/index.js';
import type { HomeSteps, WorkerSteps } from '../cluster/messages.js';
import { workflows } from './index.js';
import { pullSources } from './pull.js';
import { RETRIES } from './retries.js';
import { type Sharing, sharedSteps } from './sharing.js';

export { scheduledDays } from './schedule.js';

const STEP_OPTIONS: ActivityOptions = {
  // Only a missed heartbeat reveals a dead worker; a step itself may take as long as its input needs.
  heartbeatTimeout: '10s',
  startToCloseTimeout: '24 hours',
  retry: { initialInterval: RETRIES.initialIntervalMs, maximumAttempts: RETRIES.maximumAttempts },
  // By default a cancelled workflow closes while its step is still writing.
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
};

const atHome = proxyActivities<Steps & HomeSteps>(STEP_OPTIONS);
const onWorkers = (taskQueue: string): WorkerSteps => proxyActivities<WorkerSteps>({ ...STEP_OPTIONS, taskQueue });

/** The same steps, which also put in `refusals` why each of them refused its input, in the order of their calls. */
function notingRefusals(steps: Steps, refusals: ApplicationFailure[]): Steps {
  let calls = 0;
  function call(name: keyof Steps, ...input: unknown[]): Promise<unknown> {
    const position = calls++;
    const result = (steps[name] as (...input: unknown[]) => Promise<unknown>)(...input);
    result.catch((error: unknown) => {
      const cause = error instanceof ActivityFailure ? error.cause : undefined;
      if (cause instanceof ApplicationFailure && cause.type === 'InputError') refusals[position] = cause;
    });
    return result;
  }
  return new Proxy(steps, { get: (_steps, name: keyof Steps) => call.bind(null, name) });
}

/** Completes only if a worker serves the task queue. */
export async function rollCall(): Promise<void> {}

/** Temporal calls the default export for every other workflow type, which here is the name of a job. */
export default async function runJob(run: string, sharing?: Sharing, sources = 0): Promise<void> {
  const job = workflowInfo().workflowType;
  if (!Object.hasOwn(workflows, job)) throw ApplicationFailure.nonRetryable(`this worker knows no job "${job}"`);
  const steps = sharing ? sharedSteps(atHome, onWorkers(sharing.queue), sharing.folder) : atHome;
  const refusals: ApplicationFailure[] = [];
  try {
    const noting = notingRefusals(steps, refusals);
    await pullSources(noting, run, sources);
    await workflows[job as keyof typeof workflows](noting, run, sharing?.partitionDeliveries);
  } catch (error) {
    // Only the home can read the refusals, so it is given them all and joins them.
    const details = refusals.flatMap((refusal) => refusal.details ?? []);
    if (details.length < 2) throw error;
    throw ApplicationFailure.nonRetryable(
      'Several steps failed; `daybook show` gives the causes.',
      'InputError',
      ...details,
    );
  }
}
