import { badOption, InputError } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import { type ExecuteOptions, engineFor, execute } from '../runs/execute.js';
import { readableRun } from '../runs/readable-run.js';
import { listingOf, type RunListing, type RunReport, reportOf } from '../runs/report.js';
import { destinationOf, type OutputOptions } from '../runs/run-job.js';
import { type HomeOptions, readingHome, withExistingHome } from '../runs/with-home.js';
import { homeExists, homePath } from '../store/home.js';

// A run is named by its id, a unique prefix of it, or `latest`.

/** Newest first. */
export async function listRuns(options: HomeOptions & { limit?: number | undefined } = {}): Promise<RunListing[]> {
  const { limit } = options;
  if (!homeExists(homePath(options.home))) return [];
  return withExistingHome(options, (home) => home.runs.list({ limit }).map(listingOf));
}

export function showRun(run: string, options: HomeOptions = {}): Promise<RunReport> {
  return readingHome(options, (home) => reportOf(home, home.runs.get(run)));
}

/** Continues a failed or cancelled run from its checkpoints and its stored evidence. A completed one is left as it is. */
export function retryRun(run: string, options: HomeOptions & ExecuteOptions = {}): Promise<RunReport> {
  return withExistingHome(options, async (home) => {
    const { id, status } = home.runs.get(run);
    if (status !== 'completed') {
      home.runs.reopen(id, engineFor(options));
      await execute(home, id, options);
    }
    return reportOf(home, home.runs.get(id));
  });
}

/** Stops a run, in whichever process it is. From this moment it can store and publish nothing. */
export function cancelRun(run: string, options: HomeOptions = {}): Promise<RunListing> {
  return withExistingHome(options, (home) => {
    const { id, status } = home.runs.get(run);
    if (status === 'running' && home.runs.finish(id, 'cancelled')) return listingOf(home.runs.get(id));
    const problem = `run ${id} is not running: its status is ${home.runs.get(id).status}`;
    throw new InputError({ code: 'not_running', problem, remedy: 'There is nothing to cancel.' });
  });
}

export interface ExportOptions extends HomeOptions, OutputOptions, Pick<ExecuteOptions, 'signal' | 'onNotice'> {
  out: string;
}

/** Writes a completed run's results to a folder. */
export async function exportRun(run: string, options: ExportOptions): Promise<RunReport> {
  const destination = destinationOf(options);
  if (!destination) throw badOption(words`${option('out')} is missing`, 'Name a folder.');
  return readingHome(options, async (home) => {
    const completed = await readableRun(home, run, options);
    await home.publisher.check(destination, completed.request.name);
    const { publishResults } = await import('../activities/publish.js');
    await publishResults({ home, run: completed, signal: options.signal ?? new AbortController().signal }, destination);
    return { ...reportOf(home, completed), out: destination.folder };
  });
}
