import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { Context } from '@temporalio/activity';
import { ApplicationFailure, IllegalStateError } from '@temporalio/common';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { createActivities } from '../../activities/index.js';
import { createHomeSteps } from '../../cluster/activities.js';
import { describeFailure, isFinal } from '../../failure.js';
import type { Home } from '../../store/home.js';
import type { Endpoint } from './server.js';

const BUNDLE = fileURLToPath(new URL('../../workflows/bundle.js', import.meta.url));
const HEARTBEAT_MS = 250;

type Activity = (...args: never[]) => Promise<unknown>;

export interface RunningWorker {
  /** Settles when the worker has stopped, and rejects if it broke. */
  stopped: Promise<void>;
  /** Cancels the running activities and waits for them. */
  stop(): Promise<void>;
}

export interface Work {
  activities: object;
  concurrency: number;
}

/** The running activity's signal to stop. */
export const activitySignal = (): AbortSignal => Context.current().cancellationSignal;

const jobSteps = (home: Home): Work => ({
  activities: {
    ...createActivities(home, () => ({ signal: activitySignal() })),
    ...createHomeSteps(home, activitySignal),
  },
  concurrency: Math.max(4, availableParallelism()),
});

/** Starts a worker on one task queue, by default for the steps of a home's jobs. */
export async function startWorker(
  home: Home,
  endpoint: Endpoint,
  taskQueue: string,
  { activities, concurrency }: Work = jobSteps(home),
): Promise<RunningWorker> {
  installRuntime();
  const connection = await NativeConnection.connect(endpoint.connectionOptions);
  const worker = await Worker.create({
    connection,
    namespace: endpoint.namespace,
    dataConverter: endpoint.dataConverter,
    taskQueue,
    workflowBundle: { codePath: BUNDLE },
    activities: Object.fromEntries(Object.entries(activities).map(([name, step]) => [name, supervised(step)])),
    maxConcurrentActivityTaskExecutions: concurrency,
    // Cancellation arrives in the answer to a heartbeat.
    maxHeartbeatThrottleInterval: HEARTBEAT_MS,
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
function supervised(activity: Activity): Activity {
  return async (...args) => {
    const context = Context.current();
    const pulse = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
    try {
      return await activity(...args);
    } catch (error) {
      context.cancellationSignal.throwIfAborted();
      // A message may quote a cell. It goes in the details, which are a payload and so can be sealed.
      throw ApplicationFailure.create({
        message: 'The step failed; `daybook show` gives the cause.',
        type: error instanceof Error ? error.name : 'Error',
        nonRetryable: isFinal(error),
        details: [describeFailure(error)],
      });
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
