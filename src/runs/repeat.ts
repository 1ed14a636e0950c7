import { jobOf } from '../jobs/index.js';
import type { Home } from '../store/home.js';
import { listingOfFiles, type Run } from '../store/runs.js';
import { type ExecuteOptions, engineFor, execute } from './execute.js';

/**
 * Makes a new run of the same job from a completed run's own evidence and settings, with the decisions that are in force
 * now. It opens none of the user's files, and writes to no folder.
 */
export async function repeatRun(home: Home, run: Run, options: ExecuteOptions = {}): Promise<Run> {
  const { series, request } = run;
  const repeats = listingOfFiles(run);
  const notice = `This run has the files and settings of run ${repeats.run}, and the decisions that were made since.`;
  const id = home.store.transaction(() => {
    const settings = jobOf(run).withDecisions?.(home, series, request.settings) ?? request.settings;
    const started = home.runs.start({ ...request, settings, repeats, out: undefined, full: false }, engineFor(options));
    home.runs.setSeries(started, series);
    const notices = new Set([notice, ...home.manifests.notices(run.id)]);
    home.manifests.record(started, home.manifests.files(run.id), [...notices]);
    return started;
  });
  await execute(home, id, options);
  return home.runs.get(id);
}
