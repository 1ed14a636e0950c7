import { existsSync, readdirSync } from 'node:fs';
import { InputError } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import { someOf } from '../core/words.js';
import { isSame } from '../files/compare.js';
import { type AuditOptions, checkedSeal } from '../runs/options.js';
import { listingOf, type RunListing } from '../runs/report.js';
import { withHome } from '../runs/with-home.js';
import { homeExists, homePath } from '../store/home.js';
import type { SealEntry } from '../store/seals.js';
import { withTemporaryFolder } from '../store/workspaces.js';
import { backup } from './backup.js';
import type { DecryptionOptions } from './bundle/age.js';
import { type OpenBundle, readBundle } from './bundle/read.js';
import { REPLAY_OPTIONS } from './options.js';
import { replayUnpacked } from './replay/bundle.js';
import type { Replay } from './replay/replay.js';

const isOfDecision = ({ kind }: SealEntry): boolean => kind === 'decision' || kind === 'acceptance';

export interface OpenOptions extends AuditOptions, DecryptionOptions {
  /** A seal that was kept elsewhere, which must be the run's own or a later one of its chain. */
  seal?: string | undefined;
  /** The most that the bundle may unpack to. Default: 200 times its size, within 64 MiB and 32 GiB. */
  maxBytes?: number | undefined;
}

export interface OpenedHome {
  /** The folder to give as `home`. */
  home: string;
  run: RunListing;
  /** The newest seal in the bundle. It covers the run and every decision. */
  seal: string;
  /** How many of the job's decisions it has. Null for a bundle of daybook 0.1.0, which held none. */
  decisions: number | null;
  /** The decisions that the chain has an entry for and the bundle does not hold, since they are of other jobs. */
  otherDecisions: number;
  /** How many of its decisions came after the given seal, which so does not cover them. Null if none was given. */
  unvouched: number | null;
  /** The checks that it passed. */
  replay: Replay;
}

/**
 * Makes a read-only home of a bundle, in a new or empty folder. The results are computed again from the evidence on the
 * way, and a bundle that does not replay exactly is refused.
 */
export async function open(file: string, options: OpenOptions = {}): Promise<OpenedHome> {
  const { signal } = options;
  const target = homePath(options.home);
  assertFree(target);
  return withTemporaryFolder(async (folder) => {
    const bundle = await readBundle(file, folder, options);
    const draft = bundle.homeFolder;
    const replay = await replayUnpacked(bundle, REPLAY_OPTIONS.limit.default, {
      seal: options.seal,
      signal,
      home: target,
    });
    if (!replay.ok) throw refusal(file, replay);

    const run = await withHome({ home: draft }, ({ runs }) => listingOf(runs.get(bundle.run.id)));
    const copy = await backup(target, { home: draft, signal });
    const [damage] = copy.damage;
    if (damage) throw new InputError({ code: 'bad_bundle', at: { file }, problem: damage.problem, remedy: ASK_AGAIN });

    const sealedDecisions = bundle.chain.filter(isOfDecision);
    return {
      home: target,
      run,
      seal: copy.seal ?? replay.seal,
      decisions: bundle.history ? bundle.decisions.length : null,
      otherDecisions: sealedDecisions.length - bundle.decisions.length,
      unvouched: options.seal === undefined ? null : decisionsAfter(checkedSeal(options.seal), bundle),
      replay,
    };
  });
}

function decisionsAfter(seal: string, { chain, decisions }: OpenBundle): number {
  const held = new Set(decisions.map(({ position }) => String(position)));
  const later = chain.slice(chain.findIndex((entry) => entry.seal === seal) + 1);
  return later.filter((entry) => isOfDecision(entry) && held.has(entry.subject)).length;
}

function assertFree(folder: string): void {
  const isFree = !existsSync(folder) || (!homeExists(folder) && isEmpty(folder));
  if (isFree) return;
  throw new InputError({
    code: 'output_in_use',
    at: { file: folder },
    problem: homeExists(folder) ? 'this is a home already' : 'this is not an empty folder',
    remedy: words`A bundle needs a home of its own. Name a new folder with ${option('home')}. Nothing was changed.`,
  });
}

function isEmpty(folder: string): boolean {
  try {
    return readdirSync(folder).length === 0;
  } catch {
    return false;
  }
}

const ASK_AGAIN = 'Ask its sender for the bundle again.';

function refusal(file: string, { alterations, tables, newerRules, versions }: Replay): InputError {
  const fault = (code: string, problem: string, remedy: string): InputError =>
    new InputError({ code, at: { file }, problem, remedy: `${remedy} Nothing was opened.` });
  const differing = someOf(tables.filter((table) => !isSame(table)).map(({ table }) => table));
  if (alterations.length > 0)
    return fault('bundle_altered', `this bundle was changed: ${someOf(alterations)}`, ASK_AGAIN);
  if (newerRules.length > 0) {
    const problem = `daybook ${versions.run} made this bundle, and today's rules give other rows in ${differing}`;
    return fault(
      'bundle_outdated',
      problem,
      `"daybook replay" shows the rows. To check it under its own rules, replay it with that release.`,
    );
  }
  if (differing) {
    const problem = `this bundle's results do not follow from its evidence: ${differing}`;
    return fault('bundle_altered', problem, '"daybook replay" shows the rows that differ.');
  }
  const remedy = "Give the run's own seal, or ask for a bundle that was made after your seal.";
  return fault('seal_unconnected', 'the seal that you gave does not vouch for this bundle', remedy);
}
