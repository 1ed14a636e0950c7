import { rm } from 'node:fs/promises';
import { Home } from '../store/home.js';
import type { RunRequest } from '../store/request.js';
import type { StepContext } from './step.js';

/** Does work as a run of its own, in an empty home that shares the host's evidence and is removed afterwards. */
export async function withTemporaryRun<Settings, Result>(
  host: Pick<StepContext, 'home' | 'signal'>,
  { job, settings }: Pick<RunRequest<Settings>, 'job' | 'settings'>,
  work: (context: StepContext<Settings>) => Promise<Result>,
): Promise<Result> {
  const home = await Home.open(host.home.workspaces.scratchFile(), host.home.evidence.folder, { isTemporary: true });
  try {
    const id = home.runs.start({ job, settings, cwd: home.path, inputs: [], full: true }, 'direct');
    return await work({ home, run: home.runs.get(id), signal: host.signal });
  } finally {
    await home.close();
    await rm(home.path, { recursive: true, force: true });
  }
}
