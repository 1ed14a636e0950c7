import { badOption, CancelledError } from '../core/errors.js';
import { TemporalUnavailableError } from '../core/failure.js';
import { option, words } from '../core/phrases.js';
import { ifPossible } from '../core/system-errors.js';
import type { Home } from '../store/home.js';
import { ENGINES, type Engine } from '../store/request.js';
import type { StepProgress } from '../store/steps.js';
import type { Assignment } from '../worker/engine.js';
import { withAdviceOnKeptFiles } from './kept-file-advice.js';
import { rememberFailure } from './recent-failures.js';

export interface ExecuteOptions {
  /** Default: `DAYBOOK_ENGINE`, or else `direct`. `auto` is Temporal, or direct if no server can be had. */
  engine?: Engine | 'auto' | undefined;
  /** Cancels the run. What has finished is kept. */
  signal?: AbortSignal | undefined;
  /** Called with the run's id, before its first step. */
  onStart?: ((run: string) => void) | undefined;
  /** Called several times a second while the run lasts, and once when it ends. */
  onProgress?: ((steps: StepProgress[]) => void) | undefined;
  /** Called with news that is not a result, such as a program being installed. */
  onNotice?: ((message: string) => void) | undefined;
}

const POLL_MS = 100;
const REST_FOR_EACH_MS = 50;
const LONGEST_REST_MS = 450;
const PROBE_MS = 2000;

/** The engine that a run starts on. */
export function engineFor(options: ExecuteOptions): Engine {
  const choice = options.engine ?? (process.env.DAYBOOK_ENGINE || 'direct');
  const engine = choice === 'auto' ? 'temporal' : ENGINES.find((known) => known === choice);
  if (engine) return engine;
  const remedy = words`Set ${option('engine')} or DAYBOOK_ENGINE to temporal or direct.`;
  throw badOption(`there is no engine named "${choice}"`, remedy);
}

/** Takes a run that this process owns to its end, and records how it ended. */
export async function execute(home: Home, run: string, options: ExecuteOptions): Promise<void> {
  const stop = new AbortController();
  const cancel = (): void => stop.abort(new CancelledError());
  // Steps may run in another process, and so may `daybook cancel`: the store is what all of them share.
  // A retry may follow a cancellation so closely that only the new owner shows it.
  const wasCancelled = (): boolean => home.runs.get(run).status === 'cancelled' || !home.runs.isOwn(run);
  const report = (): void => options.onProgress?.(home.steps.progress(run));
  const reportIfDue = sparingly(report);
  const look = (): void => {
    if (wasCancelled()) cancel();
    reportIfDue();
  };
  const watches = [watch(look, POLL_MS, stop)];
  // A Temporal server on a full disk reports nothing: it just never moves on.
  if (engineFor(options) === 'temporal') watches.push(watch(() => home.workspaces.probe(), PROBE_MS, stop));
  options.signal?.addEventListener('abort', cancel);
  if (options.signal?.aborted) cancel();

  try {
    options.onStart?.(run);
    await runOnEngine({ home, run, signal: stop.signal, notify: options.onNotice ?? (() => {}) }, options);
  } catch (error) {
    if (wasCancelled()) cancel();
    const cause = stop.signal.aborted ? stop.signal.reason : withAdviceOnKeptFiles(error, home, home.runs.get(run));
    // A full disk may refuse this too. The run then shows as failed once its owner has gone.
    ifPossible(() => {
      if (!home.runs.isOwn(run)) return;
      if (cause instanceof CancelledError) home.runs.finish(run, 'cancelled');
      else home.runs.finish(run, 'failed', rememberFailure(run, cause));
    });
    // The last step may have completed the run just before the engine gave up on it.
    if (home.runs.get(run).status !== 'completed') throw cause;
  } finally {
    for (const timer of watches) clearInterval(timer);
    options.signal?.removeEventListener('abort', cancel);
    home.checkpoints.merged.forget();
    report();
  }
  await home.publisher.confirm(run);
}

/** Counting the steps of thousands of files is slow, so each call is followed by a rest in proportion. */
function sparingly(work: () => void): () => void {
  let dueAt = 0;
  return () => {
    const startedAt = performance.now();
    if (startedAt < dueAt) return;
    work();
    dueAt = startedAt + Math.min((performance.now() - startedAt) * REST_FOR_EACH_MS, LONGEST_REST_MS);
  };
}

/** A check that throws stops the run. Left to the timer, it would end the whole process. */
function watch(check: () => void, everyMs: number, stop: AbortController): NodeJS.Timeout {
  return setInterval(() => {
    try {
      check();
    } catch (error) {
      stop.abort(error);
    }
  }, everyMs);
}

async function runOnEngine(assignment: Assignment, options: ExecuteOptions): Promise<void> {
  const { home, run, notify } = assignment;
  if (engineFor(options) === 'temporal') {
    try {
      const { runOnTemporal } = await import('../worker/temporal/engine.js');
      return await runOnTemporal(assignment);
    } catch (error) {
      if (options.engine !== 'auto' || !(error instanceof TemporalUnavailableError)) throw error;
      notify(`Running without Temporal: ${error.fault.problem}.`);
      home.runs.setEngine(run, 'direct');
    }
  }
  const { runDirect } = await import('../worker/direct.js');
  await runDirect(assignment);
}
