// A month is closed from a run at its cutoff that has the job's files, settings and decisions as they are now.

import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { findInputs } from '../activities/manifest/find-inputs.js';
import { InputError } from '../core/errors.js';
import { groupedBy } from '../core/groups.js';
import { isZip } from '../files/read/zip.js';
import { pulledInputs } from '../pull/pulled-inputs.js';
import { withDecisions } from '../reconcile/breaks/decisions/inputs.js';
import { inputsOf } from '../reconcile/breaks/decisions/pending.js';
import { changesSince } from '../reconcile/rules/versions.js';
import type { ReconcileSettings } from '../reconcile/settings.js';
import { type ExecuteOptions, engineFor, execute } from '../runs/execute.js';
import { type ConfigOptions, configPath } from '../schedule/config/load.js';
import { runNamedJob } from '../schedule/named-jobs.js';
import { hashJson } from '../store/files.js';
import type { Home } from '../store/home.js';
import { isObjectUrl } from '../store/request.js';
import { listingOfFiles, type Run } from '../store/runs.js';
import type { ClosingJob } from './job.js';
import type { Period } from './period.js';

type Reconciliation = Run<ReconcileSettings>;
type Options = ConfigOptions & ExecuteOptions;

export const runAtCutoff = ({ runs }: ClosingJob, { cutoff }: Period): Reconciliation | undefined =>
  runs.find((run) => run.request.settings.cutoff === String(cutoff));

/**
 * The run whose inputs and settings the month should have: the newest that reaches its end, or else the one that reaches
 * furthest. A newer run of an earlier month may have been given only that month's files.
 */
function modelRun({ runs }: ClosingJob, { cutoff }: Period): Reconciliation | undefined {
  const reachOf = (run: Run): number => Math.min(run.cutoff ?? 0, Number(cutoff));
  return runs.toSorted((one, other) => reachOf(other) - reachOf(one))[0];
}

/** The settings that a person chose, without the cutoff, the decisions and what a pull lacked. */
function chosenSettings({ request }: Reconciliation): Omit<ReconcileSettings, 'cutoff'> {
  const {
    cutoff: _cutoff,
    matchDecisions: _links,
    choices: _choices,
    lastDecision: _last,
    pullGaps: _gaps,
    ...chosen
  } = request.settings;
  return chosen;
}

const contentsOf = (home: Home, run: Run): string[] =>
  home.manifests
    .files(run.id)
    .map(({ sha256 }) => sha256)
    .sort();

/** The hashes that a run would list for a file now. An archive stands for its contents, if a run has unpacked it. */
async function contentsAt(home: Home, path: string): Promise<string[]> {
  const sha256 = await home.evidence.hashOfOriginal(path);
  const entries = isZip(path) ? home.archives.recall(sha256) : undefined;
  return entries?.flatMap(({ content }) => content?.sha256 ?? []) ?? [sha256];
}

/** What has become of a run's inputs. They are `gone` if a path leads nowhere now, as when rows or uploads were given. */
async function stateOfInputs(home: Home, run: Run, signal?: AbortSignal): Promise<'same' | 'changed' | 'gone'> {
  const found = await findInputs(run.request, home.path, signal ?? new AbortController().signal).catch((error) => {
    if (error instanceof InputError && error.fault.code === 'missing_input') return undefined;
    throw error;
  });
  if (!found) return 'gone';
  const read = groupedBy(home.manifests.files(run.id), ({ path }) => [path]);
  const wasRead = (path: string, contents: readonly string[]): boolean =>
    isDeepStrictEqual(new Set(contents), new Set(read.get(path)?.map(({ sha256 }) => sha256)));
  const present = new Set(found.files.map(({ path }) => path));
  const { files: pulled } = await pulledInputs(home, run.request);
  if (pulled.some(({ path, sha256 }) => !wasRead(path, [sha256]))) return 'changed';
  if (!run.request.keepFiles && present.size + pulled.length !== read.size) return 'changed';
  for (const path of present) {
    if (isObjectUrl(path) || !wasRead(path, await contentsAt(home, path))) return 'changed';
  }
  return 'same';
}

/** Why the job must run before the month is closed, as the start of a sentence. Nothing if its run will do. */
export async function reasonToRun(
  home: Home,
  job: ClosingJob,
  period: Period,
  options: Options,
): Promise<string | undefined> {
  const [run, model] = [runAtCutoff(job, period), modelRun(job, period)];
  if (!run || !model) return `The job has no run at the end of ${period.name}`;
  if (run.request.settings.pullGaps) return `Run ${run.id} could not pull all of ${period.name}`;
  const { pending, withdrawn } = inputsOf(home, run);
  if (pending.length + withdrawn.length > 0) return `Decisions have been made since run ${run.id}`;
  const hasOtherFiles = hashJson(contentsOf(home, run)) !== hashJson(contentsOf(home, model));
  if (hasOtherFiles || (await stateOfInputs(home, model, options.signal)) === 'changed') {
    return `The files have changed since run ${run.id}`;
  }
  const wasEdited = job.named && statSync(configPath(options)).ctimeMs * 1000 >= listingOfFiles(run).startedAt;
  if (wasEdited || hashJson(chosenSettings(run)) !== hashJson(chosenSettings(model))) {
    return `The settings have changed since run ${run.id}`;
  }
  return changesSince(run.rules).length > 0 ? `Run ${run.id} was made under older rules` : undefined;
}

/** Repeats a run at the month's cutoff. If its inputs are gone, its own copies of them stand in. */
async function repeat(home: Home, model: Reconciliation, period: Period, options: Options): Promise<string> {
  const settings = { ...chosenSettings(model), cutoff: String(period.cutoff) };
  const areGone = (await stateOfInputs(home, model, options.signal)) === 'gone';
  if (areGone) options.onNotice?.(`The inputs are not where they were, so the files of run ${model.id} are used.`);
  const pull = model.request.pull && {
    ...model.request.pull,
    cutoff: Number(period.cutoff / 1000n),
    freshSince: undefined,
  };
  const request = { ...model.request, settings, pull, out: undefined, full: false, repeats: undefined };
  const run = home.store.transaction(() => {
    const id = home.runs.start(request, engineFor(options));
    home.runs.setSeries(id, model.series);
    if (areGone) {
      const { pullGaps } = model.request.settings;
      home.runs.setSettings(id, withDecisions(home, model.series, { ...settings, pullGaps }));
      home.manifests.record(id, home.manifests.files(model.id), []);
    }
    return id;
  });
  await execute(home, run, options);
  return run;
}

/** Runs the job at the month's cutoff, and gives the run's id. */
export async function runMonth(home: Home, job: ClosingJob, period: Period, options: Options): Promise<string> {
  if (!job.named) return repeat(home, modelRun(job, period) as Reconciliation, period, options);
  const { config, engine, signal, onStart, onProgress, onNotice } = options;
  const running = { config, engine, signal, onStart, onProgress, onNotice, home: home.path };
  const { report, problem } = await runNamedJob(job.named.name, { ...running, cutoff: period.cutoffDay, wait: false });
  if (report) return report.id;
  throw new InputError({
    code: 'missing_input',
    problem: `job ${job.id} did not run for the end of ${period.name}. ${problem}`,
    remedy: 'Add what is missing, and close the month again.',
  });
}
