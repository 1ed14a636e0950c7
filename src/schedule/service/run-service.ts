import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../core/errors.js';
import { withHome } from '../../runs/with-home.js';
import { tryLock } from '../../store/locks.js';
import { homeFailures } from '../../worker/temporal/failures.js';
import { scheduleQueue } from '../../worker/temporal/schedules.js';
import { type Service, serveHome } from '../../worker/temporal/service.js';
import { activitySignal, startWorker } from '../../worker/temporal/worker.js';
import { type ConfigOptions, configPath, homeFor, readConfig } from '../config/load.js';
import { isScheduled } from '../scheduled.js';
import { Courier } from './courier.js';
import type { Log } from './events.js';
import { type Operator, operatorOf, type ServiceParts } from './operator.js';
import { createScheduleSteps } from './schedule-steps.js';
import { Scheduler } from './scheduler.js';

export interface ServiceOptions extends ConfigOptions {
  /** Stops the service. A day that it interrupts is continued at the next start. */
  signal: AbortSignal;
  log: Log;
  /** The address of Temporal's web UI, for links. Default: `DAYBOOK_TEMPORAL_UI`. */
  temporalUi?: string | undefined;
}

/** Starts whatever is built on the service, and gives the way to stop it. */
export type Face = (operator: Operator) => Promise<() => Promise<void>>;

const REFRESH_MS = 1000;
// A job that waits for its files holds a slot meanwhile, so there is one for each.
const JOBS_AT_ONCE = 1000;
// Such a wait may last hours, and each heartbeat is a write on the server.
const HEARTBEAT_MS = 1000;

/** Keeps a home's worker and schedules running until `signal` aborts. */
export async function runService(options: ServiceOptions, face: Face): Promise<void> {
  const { signal, log } = options;
  const config = configPath(options);
  if (options.config || process.env.DAYBOOK_CONFIG) readConfig(config);

  await withHome({ home: homeFor(options) }, async (home) => {
    const scheduler = new Scheduler(home, config, log);
    const lock = tryLock(home.lockPath('serve'), 'exclusive');
    if (!lock) {
      throw new InputError({
        code: 'already_serving',
        at: { file: home.path },
        problem: '"daybook serve" is running for this home already',
        remedy: 'Use that one, or stop it.',
      });
    }
    const notify = (message: string): void => log({ level: 'info', event: 'notice', message });
    const onSdkError = (message: string): void => log({ level: 'error', event: 'temporal', message });
    const onReady = (service: Service): Promise<void> =>
      operate({ ...options, home, config, scheduler, service }, face);
    await serveHome({ home, signal, notify, onSdkError, onReady }).finally(() => lock.release());
  });
}

/** Each of the client's calls leaves a listener on its signal for good, so it gets a signal that is then dropped. */
async function refreshSchedules({ scheduler, service: { client }, signal }: ServiceParts): Promise<void> {
  if (signal.aborted) return;
  const thisRefresh = new AbortController();
  const abort = (): void => thisRefresh.abort();
  setMaxListeners(0, thisRefresh.signal);
  signal.addEventListener('abort', abort);
  try {
    await client.withAbortSignal(thisRefresh.signal, () => scheduler.refresh(client));
  } finally {
    signal.removeEventListener('abort', abort);
  }
}

/** Lasts as long as the service, so that its runs end before the worker that they need. */
async function operate(parts: ServiceParts, face: Face): Promise<void> {
  const { home, log, scheduler, service } = parts;
  const ending = new AbortController();
  const signal = AbortSignal.any([parts.signal, ending.signal]);
  const pending = new Set<Promise<unknown>>();
  const courier = new Courier(home, log, signal);
  const steps = createScheduleSteps({
    home,
    log,
    courier,
    findJob: (name) => scheduler.jobs.filter(isScheduled).find((job) => job.name === name),
    signal: activitySignal,
  });
  const refresh = (): Promise<void> => refreshSchedules({ ...parts, signal });
  async function keepInStep(): Promise<void> {
    while (await sleep(REFRESH_MS, true, { signal }).catch(() => false)) {
      await refresh();
      for (const { name } of scheduler.jobs) courier.sendIfDue(name);
    }
  }

  // The face first: a port that is taken should stop the service before any day starts.
  await refresh();
  const closeFace = await face(operatorOf({ ...parts, signal }, pending));
  try {
    const worker = await startWorker(service.endpoint, {
      taskQueue: scheduleQueue(home),
      activities: steps,
      concurrency: JOBS_AT_ONCE,
      failureOf: homeFailures(home),
      heartbeatMs: HEARTBEAT_MS,
    });
    await Promise.race([keepInStep(), worker.stopped, service.stopped]).finally(() => worker.stop());
  } finally {
    ending.abort();
    await closeFace();
    await Promise.allSettled(pending);
    await courier.finish();
  }
}
