import { InputError } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import { explainSystemError } from '../core/system-errors.js';
import { Home, homeExists, homePath } from '../store/home.js';
import { withoutPruning } from '../store/pruning-lock.js';
import type { Run } from '../store/runs.js';

export interface HomeOptions {
  /** The folder in which daybook keeps its runs. Default: `DAYBOOK_HOME`, or else `./.daybook`. */
  home?: string | undefined;
}

export async function withHome<Result>(
  options: HomeOptions,
  work: (home: Home) => Promise<Result> | Result,
): Promise<Result> {
  let home: Home | undefined;
  try {
    home = await Home.open(options.home);
    return await work(home);
  } catch (error) {
    throw explainSystemError(error);
  } finally {
    await home?.close();
  }
}

/** For what only looks at earlier work: a mistyped home is an error, not a new folder. */
export async function withExistingHome<Result>(
  options: HomeOptions,
  work: (home: Home) => Promise<Result> | Result,
): Promise<Result> {
  const path = homePath(options.home);
  if (homeExists(path)) return withHome(options, work);
  throw new InputError({
    code: 'no_home',
    at: { file: path },
    problem: 'nothing has been run in this home folder',
    remedy: words`Run a job first ("daybook demo" shows one), or name another folder with ${option('home')}.`,
  });
}

/** For what reads a run's results: it waits for a prune that is at work, and a prune waits for it. */
export function readingHome<Result>(
  options: HomeOptions & { signal?: AbortSignal | undefined },
  read: (home: Home) => Promise<Result> | Result,
): Promise<Result> {
  return withExistingHome(options, (home) => withoutPruning(home, async () => read(home), options.signal));
}

/** A run whose results can be read. */
export function completedRun<Settings>(home: Home, reference: string): Run<Settings> {
  const run = home.runs.get<Settings>(reference);
  if (run.status === 'completed') return run;
  throw new InputError({
    code: 'no_results',
    problem: `run ${run.id} has no results: its status is ${run.status}`,
    remedy: run.status === 'running' ? 'Wait for it to finish.' : `Continue it with "daybook retry ${run.id}".`,
    remedyInApi:
      run.status === 'running' ? undefined : 'Choose a completed run. One that failed or was cancelled can be retried.',
  });
}
