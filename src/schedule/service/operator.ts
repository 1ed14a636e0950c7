import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../core/errors.js';
import { discreetMessage } from '../../core/failure.js';
import type { ExecuteOptions } from '../../runs/execute.js';
import type { Home } from '../../store/home.js';
import { workflowId } from '../../worker/temporal/queues.js';
import type { Service } from '../../worker/temporal/service.js';
import { dayAt } from '../calendar.js';
import { findJob, type NamedJob } from '../config/load.js';
import { JobDays, runOf } from '../days.js';
import { cutoffOf } from '../named-jobs.js';
import { type DayRequest, runDay } from '../run-day.js';
import { isSchedulePaused, type JobStatus, statusOf, undeliveredAlerts } from '../status.js';
import type { Log } from './events.js';
import type { Scheduler } from './scheduler.js';

export const SERVICE_PARTS = ['temporal', 'config', 'schedules', 'alerts'] as const;

export type Problems = Partial<Record<(typeof SERVICE_PARTS)[number], string>>;

/** The running service, as its HTTP face sees it. */
export interface Operator {
  home: Home;
  log: Log;
  /** The path of `daybook.yaml`, which need not exist. */
  config: string;
  jobs(): JobStatus[];
  /**
   * Starts a named job without waiting for its files, and gives the run's id. If that cutoff is being run already, it
   * gives that run's. It throws if no run could start.
   */
  runNow(job: string, cutoff?: string): Promise<string>;
  /** The same for any other run or retry: `work` must pass its options on to the library. */
  start(work: (options: ExecuteOptions & { home: string }) => Promise<unknown>): Promise<string>;
  /** A run's page in Temporal's UI, where there is one. */
  temporalLink(run: string): string | null;
  /** What is wrong with the service itself. */
  problems(): Promise<Problems>;
}

export interface ServiceParts extends Pick<Operator, 'home' | 'log' | 'config'> {
  scheduler: Scheduler;
  service: Service;
  signal: AbortSignal;
  temporalUi?: string | undefined;
}

const HEALTH_TIMEOUT_MS = 2000;

/** Each run that it starts is in `pending` until it ends. */
export function operatorOf(parts: ServiceParts, pending: Set<Promise<unknown>>): Operator {
  const { home, config, log, signal, scheduler, service } = parts;
  const { namespace } = service.endpoint;
  const ui = (parts.temporalUi || process.env.DAYBOOK_TEMPORAL_UI)?.replace(/\/+$/, '');

  const start: Operator['start'] = (work) =>
    new Promise((onStart, reject) => {
      const onNotice = (message: string): void => log({ level: 'info', event: 'notice', message });
      const running = work({ home: home.path, engine: 'temporal', signal, onStart, onNotice })
        .then(() => reject(new InputError({ code: 'not_started', problem: 'there was nothing to run', remedy: '' })))
        .catch((error: unknown) => {
          log({ level: 'error', event: 'run_failed', message: discreetMessage(error) });
          reject(error);
        })
        .finally(() => pending.delete(running));
      pending.add(running);
    });

  /** Requests whose run has no id yet, by job and cutoff. */
  const starting = new Map<string, Promise<string>>();

  async function runNow(name: string, given?: string): Promise<string> {
    const job = findJob(scheduler.jobs, name, config);
    const cutoff = cutoffOf(given ?? dayAt(Date.now(), job.timezone), job);
    const day = new JobDays(home, name).get(cutoff);
    const current = day && runOf(home, day);
    if (current?.status === 'running') return current.id;

    const key = `${cutoff} ${name}`;
    const started = starting.get(key) ?? start((options) => runAtOnce(home, job, { ...options, cutoff }));
    starting.set(key, started);
    return started.finally(() => starting.delete(key));
  }

  return {
    home,
    log,
    config,
    start,
    jobs: () => scheduler.jobs.map((job) => statusOf(home, job)),
    runNow,
    temporalLink(run) {
      const { id, engine } = home.runs.get(run);
      const page = `${ui}/namespaces/${encodeURIComponent(namespace)}/workflows/${workflowId(home, id)}`;
      return ui && engine === 'temporal' ? page : null;
    },
    async problems() {
      const { client } = service;
      const ask = (): Promise<unknown> => client.workflowService.describeNamespace({ namespace });
      const answer = client.withDeadline(Date.now() + HEALTH_TIMEOUT_MS, ask).then(Boolean, () => false);
      const answers = await Promise.race([answer, sleep(HEALTH_TIMEOUT_MS, false, { ref: false })]);
      return {
        ...(!answers && { temporal: 'the Temporal server does not answer' }),
        ...(scheduler.problem && { config: scheduler.problem }),
        ...jobProblems(home, scheduler.jobs),
      };
    },
  };
}

async function runAtOnce(home: Home, job: NamedJob, request: DayRequest): Promise<void> {
  const { status, problem, error } = await runDay(home, job, request);
  if (error) throw error;
  if (status !== 'missed') return;
  throw new InputError({ code: 'missed_feed', problem: problem ?? '', remedy: 'Run it once the file is there.' });
}

function jobProblems(home: Home, jobs: readonly NamedJob[]): Problems {
  const namesOf = (some: readonly NamedJob[]): string => some.map(({ name }) => name).join(', ');
  const paused = jobs.filter((job) => isSchedulePaused(home, job));
  // An alert that is on its way for the first time is no trouble.
  const unheard = jobs.filter((job) => undeliveredAlerts(home, job).some(({ problem }) => problem));
  return {
    ...(paused.length > 0 && { schedules: `paused in Temporal: ${namesOf(paused)}` }),
    ...(unheard.length > 0 && { alerts: `not delivered for: ${namesOf(unheard)}` }),
  };
}
