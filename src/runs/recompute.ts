import type { Home } from '../store/home.js';
import type { RunBasis } from '../store/run-seals.js';
import type { Run } from '../store/runs.js';
import { execute } from './execute.js';

interface Recomputing {
  full: boolean;
  /** The run of the same home whose checkpoints this replaces. */
  rebuilds?: string;
  signal?: AbortSignal | undefined;
}

/** Runs a job on a given manifest. It opens nothing but the home's evidence, and publishes nothing. */
export async function recompute(home: Home, basis: RunBasis, { full, rebuilds, signal }: Recomputing): Promise<Run> {
  for (const file of basis.files) await home.evidence.open(file);

  const { job, settings } = basis;
  const files = basis.files.map((file) => ({ ...file, path: home.evidence.pathOf(file.sha256) }));
  const request = { job, name: basis.name ?? undefined, cwd: home.path, inputs: [], settings, full };
  const id = home.store.transaction(() => {
    const started = home.runs.start(request, 'direct', rebuilds);
    home.manifests.record(started, files, []);
    return started;
  });
  try {
    await execute(home, id, { engine: 'direct', signal });
  } catch (error) {
    home.runs.remove(id);
    throw error;
  }
  return home.runs.get(id);
}

export interface VersionChange {
  step: string;
  was: string;
  now: string;
}

/** Of the steps that both have: a run that was split over machines has others too, under the same rules. */
export function changedRules(before: RunBasis['rules'], after: RunBasis['rules']): VersionChange[] {
  const versions = Object.entries(after).map(([step, now]) => ({ step, was: before[step] ?? now, now }));
  return versions.filter(({ was, now }) => was !== now);
}
