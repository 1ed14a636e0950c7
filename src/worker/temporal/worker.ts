import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { Context } from '@temporalio/activity';
import { IllegalStateError } from '@temporalio/common';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { createActivities } from '../../activities/index.js';
import { createHomeSteps } from '../../cluster/activities.js';
import type { Home } from '../../store/home.js';
import { type FailureOf, homeFailures } from './failures.js';
import type { Endpoint } from './server.js';

const BUNDLE = fileURLToPath(new URL('../../workflows/bundle.js', import.meta.url));
// Cancellation arrives in the answer to a heartbeat.
const PROMPT_HEARTBEAT_MS = 250;

type Activity = (...args: never[]) => Promise<unknown>;

export interface RunningWorker {
  /** Settles when the worker has stopped, and rejects if it broke. */
  stopped: Promise<void>;
  /** Cancels the running activities and waits for them. */
  stop(): Promise<void>;
}

export interface Work {
  taskQueue: string;
  activities: object;
  /** How many activities may run at once. */
  concurrency: number;
  failureOf: FailureOf;
  heartbeatMs?: number;
}

/** The running activity's signal to stop. */
export const activitySignal = (): AbortSignal => Context.current().cancellationSignal;

/** The steps of a home's jobs. */
export const jobSteps = (home: Home, taskQueue: string): Work => ({
  taskQueue,
  activities: {
    ...createActivities(home, () => ({ signal: activitySignal() })),
    ...createHomeSteps(home, activitySignal),
  },
  concurrency: Math.max(4, availableParallelism()),
  failureOf: homeFailures(home),
});

export async function startWorker(endpoint: Endpoint, work: Work): Promise<RunningWorker> {
  const { taskQueue, concurrency, failureOf, heartbeatMs = PROMPT_HEARTBEAT_MS } = work;
  const activities = Object.entries(work.activities).map(([name, step]) => [
    name,
    supervised(step, heartbeatMs, failureOf),
  ]);
  installRuntime();
  const connection = await NativeConnection.connect(endpoint.connectionOptions);
  const worker = await Worker.create({
    connection,
    namespace: endpoint.namespace,
    dataConverter: endpoint.dataConverter,
    taskQueue,
    workflowBundle: { codePath: BUNDLE },
    activities: Object.fromEntries(activities),
    maxConcurrentActivityTaskExecutions: concurrency,
    maxHeartbeatThrottleInterval: heartbeatMs,
    // By default a workflow waits ten seconds for a worker that has died.
    stickyQueueScheduleToStartTimeout: '1s',
    // Otherwise a bug in a workflow leaves its run hanging.
    workflowFailureErrorTypes: { '*': ['Error'] },
  }).catch(async (error: unknown) => {
    await connection.close();
    throw error;
  });

  const stopped = worker.run().finally(() => connection.close());
  const settled = stopped.catch(() => {});
  return {
    stopped,
    async stop() {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      await settled;
    },
  };
}

/** Adds heartbeats to an activity, and carries its error across Temporal. */
function supervised(activity: Activity, heartbeatMs: number, failureOf: FailureOf): Activity {
  return async (...args) => {
    const context = Context.current();
    const pulse = setInterval(() => context.heartbeat(), heartbeatMs);
    try {
      return await activity(...args);
    } catch (error) {
      context.cancellationSignal.throwIfAborted();
      throw failureOf(error);
    } finally {
      clearInterval(pulse);
    }
  };
}

/** The first call counts. It keeps the process alive until a worker has come and gone, so start one next. */
export function installRuntime(onError?: (message: string) => void): void {
  try {
    // The SDK's own signal handlers would stop the worker but leave the workflow running.
    // Its warnings repeat, with stack traces, failures that daybook reports itself.
    Runtime.install({
      shutdownSignals: [],
      logger: new DefaultLogger('ERROR', onError && (({ message }) => onError(message))),
      telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } },
    });
  } catch (error) {
    // There is one runtime in a process: ours from an earlier run, or that of the application around us.
    if (!(error instanceof IllegalStateError)) throw error;
  }
}
