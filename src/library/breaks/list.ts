import { collect } from '../../core/collect.js';
import { badOption, InputError } from '../../core/errors.js';
import { checkOptions } from '../../core/options/schema.js';
import { option, type Words, words } from '../../core/phrases.js';
import { hasBreaks, JOB_NAMES } from '../../jobs/index.js';
import { type ArrivalEstimate, arrivalsOf } from '../../reconcile/breaks/list/arrivals.js';
import {
  type BreakList,
  type BreakListReader,
  type BreakQuery,
  streamBreaks,
} from '../../reconcile/breaks/list/read.js';
import type { ReconcileSettings } from '../../reconcile/settings.js';
import type { AuditOptions } from '../../runs/options.js';
import { readableRun } from '../../runs/readable-run.js';
import { readingHome } from '../../runs/with-home.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { namedSeries } from '../../store/series.js';
import { LIST_OPTIONS, RUN_OPTIONS } from './options.js';

export type { ArrivalEstimate } from '../../reconcile/breaks/list/arrivals.js';
export type { Break, BreakFilter } from '../../reconcile/breaks/list/queries.js';
export type { BreakList } from '../../reconcile/breaks/list/read.js';
export type { BreakSort } from '../../reconcile/breaks/rules/model.js';
export type { BreakSummary } from '../../reconcile/breaks/stored.js';

/** Whose breaks. Default: those of the latest completed reconciliation. */
export interface BreakRunOptions extends AuditOptions {
  run?: string | undefined;
  /** A job's name or id. It is taken at its greatest completed cutoff that is not in the future. */
  job?: string | undefined;
}

export interface BreakDecisionOptions extends BreakRunOptions {
  /**
   * The `lastDecision` of the list that the person was looking at. If somebody else has decided on one of the breaks
   * since, the decision is refused.
   */
  lastDecision?: number | undefined;
}

export interface ListBreaksOptions extends BreakRunOptions, BreakQuery {}

function defaultRun(home: Home, job: string | undefined): string {
  const noResult = (problem: string, remedy: Words): Error => new InputError({ code: 'no_results', problem, remedy });
  const series = job === undefined ? undefined : (home.runs.latestOfJob(job)?.series ?? namedSeries(job));
  const kind = JOB_NAMES.find((name) => hasBreaks({ job: name }));
  const [latest] = home.runs.list({ job: kind, series, status: 'completed', limit: 1 });
  if (!latest) {
    const problem = `no reconciliation ${job === undefined ? '' : `named "${job}" `}has completed in this home`;
    throw noResult(problem, 'Run "daybook reconcile" first. "daybook runs" lists what has been run.');
  }
  if (job === undefined) return home.runs.unlessFuture(latest).id;

  const [current] = home.runs.results(latest, { limit: 1 });
  if (current) return current.id;
  const remedy = words`Run it with a cutoff that has come, or choose that run with ${option('run', latest.id)}.`;
  throw noResult(`job "${job}" has only run with a cutoff in the future`, remedy);
}

export async function reconciliationIn(home: Home, options: BreakRunOptions): Promise<Run<ReconcileSettings>> {
  if (options.run !== undefined && options.job !== undefined) {
    throw badOption(words`${option('run')} and ${option('job')} are both given`, 'Give one.');
  }
  const run = await readableRun<ReconcileSettings>(home, options.run ?? defaultRun(home, options.job), options);
  if (hasBreaks(run)) return run;
  const problem = `run ${run.id} is a ${run.job} run, and only a reconciliation has breaks`;
  throw badOption(problem, words`Choose another with ${option('run')}, or leave it out.`);
}

function checkListing(options: ListBreaksOptions): BreakQuery {
  const query = checkOptions(LIST_OPTIONS, options);
  if (query.maxAmount === undefined || query.currency?.length === 1) return query;
  const problem = words`${option('maxAmount')} needs exactly one ${option('currency')}`;
  throw badOption(problem, 'Say which currency the amount is in.');
}

/** What needs a person: by default the open breaks, largest first. */
export function listBreaks(options: ListBreaksOptions = {}): Promise<BreakList> {
  return readingHome(options, (home) => listBreaksIn(home, options));
}

/** The same in a home that is already open. */
export function listBreaksIn(home: Home, options: ListBreaksOptions = {}): Promise<BreakList> {
  return streamBreaksIn(home, options, async (overview, batches) => {
    const breaks = (await collect(batches)).flat();
    return { ...overview, breaks };
  });
}

/** The same in batches, since there may be more breaks than memory holds. */
export async function streamBreaksIn<Result>(
  home: Home,
  options: ListBreaksOptions,
  read: BreakListReader<Result>,
): Promise<Result> {
  const query = checkListing(options);
  const run = await reconciliationIn(home, options);
  return streamBreaks(home, run, query, read);
}

/** Estimates how complete each recent day's payments are, and whether its unpaid orders are late or missing. */
export function estimateArrivals(options: BreakRunOptions = {}): Promise<ArrivalEstimate> {
  return readingHome(options, (home) => estimateArrivalsIn(home, options));
}

export async function estimateArrivalsIn(home: Home, options: BreakRunOptions = {}): Promise<ArrivalEstimate> {
  const run = await reconciliationIn(home, checkOptions(RUN_OPTIONS, options));
  return home.tables.withSession((session) => arrivalsOf(home, run, session), options.signal);
}
