import { statSync } from 'node:fs';
import { withExistingHome } from '../../runs/with-home.js';
import { withoutPruning } from '../../store/pruning-lock.js';
import { REPLAY_OPTIONS } from '../options.js';
import { type Replay, type ReplayOptions, replayIn } from './replay.js';
import { storedOriginal } from './stored.js';

/**
 * Computes a run again from its evidence and settings alone, and compares the rows with those that were stored.
 * `run` names a run of the home, or is the path of a bundle, which needs no home.
 */
export async function replay(run: string, options: ReplayOptions = {}): Promise<Replay> {
  const { limit = REPLAY_OPTIONS.limit.default } = options;
  if (!isRunReference(run)) {
    const { replayBundle } = await import('./bundle.js');
    return replayBundle(run, limit, options);
  }
  return withExistingHome(options, (home) => {
    const work = async (): Promise<Replay> =>
      replayIn(home.workspaces.scratchFile(), await storedOriginal(home, run, limit, options), options);
    return withoutPruning(home, work, options.signal);
  });
}

// A file that is named like a run must not be able to stand in for it; "./latest" names the file.
function isRunReference(text: string): boolean {
  if (/^(latest|[0-9a-f]{1,12})$/i.test(text)) return true;
  return !/[./]/.test(text) && !statSync(text, { throwIfNoEntry: false });
}
