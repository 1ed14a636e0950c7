import { resolve } from 'node:path';
import { collect } from '../core/collect.js';
import { badOption } from '../core/errors.js';
import { checkOptions } from '../core/options/schema.js';
import { option, words } from '../core/phrases.js';
import type { Format } from '../files/write/format.js';
import { type JobName, jobOf } from '../jobs/index.js';
import type { Inputs, RunPlan } from '../steps/plan.js';
import { homePath } from '../store/home.js';
import type { Destination, RunRequest } from '../store/request.js';
import { namedSeries } from '../store/series.js';
import { withTemporaryFolder } from '../store/workspaces.js';
import { type ExecuteOptions, engineFor, execute } from './execute.js';
import { inputPaths, namesPaths } from './inputs.js';
import { JOB_OPTIONS } from './job-options.js';
import { type RunReport, reportOf } from './report.js';
import { refuseTable, rowBatches } from './tables.js';
import { type HomeOptions, withHome } from './with-home.js';

export interface OutputOptions {
  /** A folder to write the tables to. Without it, they stay in the store. */
  out?: string | undefined;
  /** Default: `csv`. */
  format?: Format | undefined;
}

/** What every job takes. */
export interface JobOptions extends HomeOptions, ExecuteOptions, OutputOptions {
  /** Reuses no earlier work. */
  full?: boolean | undefined;
  /** Makes runs one job, whatever their input paths. */
  name?: string | undefined;
  /**
   * Goes on counting the files that the job's earlier runs saw and that have since left its inputs.
   * Default: as in the last run under the same name.
   */
  keepFiles?: boolean | undefined;
  /** The folder that input paths and `out` are relative to. Default: the current one. */
  cwd?: string | undefined;
}

export interface JobResult<Tables, Summary> extends RunReport<Summary> {
  summary: Summary;
  /** All the rows of a table, in published order. */
  table<Name extends keyof Tables & string>(name: Name): Promise<Tables[Name][]>;
  /** The same rows, without holding them all in memory. */
  rows<Name extends keyof Tables & string>(name: Name): AsyncIterable<Tables[Name]>;
}

/** Why a job is run, where that is not a plain call. */
interface Occasion extends Pick<RunRequest, 'uploadOptions' | 'pull'> {
  demo?: { inputs?: Inputs };
}

type PlannedRun = RunPlan & Pick<RunRequest, 'uploadOptions' | 'pull'> & { job: JobName; isDemo: boolean };

export type AnyTables = Record<string, object>;

type Batches = (table: string) => AsyncIterable<unknown[]> | Iterable<unknown[]>;

export function destinationOf({ out, format = 'csv' }: OutputOptions, cwd = '.'): Destination | undefined {
  return out === undefined ? undefined : { folder: resolve(cwd, out), format };
}

/** Runs a job on its built-in example. */
export async function runDemo(job: JobName, options: JobOptions): Promise<JobResult<AnyTables, unknown>> {
  const demo = await jobOf({ job }).demo();
  // A demo may read from a folder of its own, which is not where its results belong.
  const out = options.out && resolve(options.cwd ?? '.', options.out);
  return runJob(job, { ...options, ...demo.options, out }, { demo });
}

/**
 * Checks a job's options, and runs it to its end. With neither a path to read nor a `home`, it leaves no file behind.
 * A demo's inputs take the place of those that the options name.
 */
export async function runJob<Tables = AnyTables, Summary = unknown>(
  job: JobName,
  given: object,
  { demo, uploadOptions, pull }: Occasion = {},
): Promise<JobResult<Tables, Summary>> {
  const { options: own, plan } = jobOf({ job });
  const options: JobOptions = checkOptions({ ...own, ...JOB_OPTIONS }, given);
  const planned = {
    job,
    ...(await plan({ ...options, isPulling: pull !== undefined } as never)),
    ...(demo?.inputs && { inputs: demo.inputs }),
    isDemo: Boolean(demo),
    uploadOptions,
    pull,
  };
  if (options.home !== undefined || namesPaths(planned.inputs)) {
    const home = homePath(options.home);
    const report = await startRun(planned, { ...options, home });
    return resultOf(report, (table) => rowBatches(report.id, table, { home }));
  }

  return withTemporaryFolder(async (home) => {
    const report = await startRun(planned, { ...options, home });
    const tables = new Map<string, unknown[][]>();
    for (const table of Object.keys(report.counts)) {
      tables.set(table, await collect(rowBatches(report.id, table, { home })));
    }
    return resultOf(report, (table) => tables.get(table) ?? refuseTable(table, [...tables.keys()]));
  });
}

async function startRun(
  { job, inputs: given, settings, destination, isDemo, uploadOptions, pull }: PlannedRun,
  options: JobOptions,
): Promise<RunReport> {
  const { name, full = false } = options;
  if (name?.trim() === '') throw badOption(words`${option('name')} is empty`, 'Give the job a name, or leave it out.');
  const cwd = resolve(options.cwd ?? '.');
  const asked = destination ?? destinationOf(options, cwd);
  const out = asked && isDemo ? { ...asked, isDemo } : asked;
  const engine = engineFor(options);
  return withHome(options, async (home) => {
    if (out) await home.publisher.check(out, name);
    const inputs = await inputPaths(home, given, options.signal);
    // One run by hand must not make a named job lose the files that it keeps.
    const [last] = name === undefined ? [] : home.runs.list({ job, series: namedSeries(name), limit: 1 });
    const keepFiles = options.keepFiles ?? last?.request.keepFiles;
    const run = home.runs.start(
      { job, name, cwd, inputs, keepFiles, uploadOptions, pull, settings, out, full },
      engine,
    );
    await execute(home, run, options);
    return reportOf(home, home.runs.get(run));
  });
}

function resultOf<Tables, Summary>(report: RunReport, batches: Batches): JobResult<Tables, Summary> {
  async function* rows<Row>(table: string): AsyncGenerator<Row> {
    for await (const batch of batches(table)) yield* batch as Row[];
  }
  return { ...report, summary: report.summary as Summary, rows, table: (name) => collect(rows(name)) };
}
