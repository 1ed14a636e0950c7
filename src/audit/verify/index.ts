import { join } from 'node:path';
import { collect } from '../../core/collect.js';
import { DaybookError, hasCode, messageOf } from '../../core/errors.js';
import { together } from '../../core/together.js';
import { type AuditOptions, checkedSeal } from '../../runs/options.js';
import { withExistingHome } from '../../runs/with-home.js';
import { type Home, homePath, STORE_FILE } from '../../store/home.js';
import { withoutPruning } from '../../store/pruning-lock.js';
import { isCorruption } from '../../store/sqlite.js';
import { chainDamage, decisionDamage, emptinessDamage, historyOf, runDamage, subjectsOf } from './chain.js';
import { closeDamage } from './closes.js';
import { type Checked, cacheDamage, checkpointDamage, fileDamage } from './contents.js';
import { type Damage, storeDamage } from './damage.js';

export interface VerifyOptions extends AuditOptions {
  /** Seals that were kept elsewhere. Each must be in the chain. */
  seals?: readonly string[] | undefined;
  /** Rebuilds damaged checkpoints, and restores evidence whose original file is unchanged. */
  repair?: boolean | undefined;
}

export interface Verification {
  ok: boolean;
  /** The newest seal. */
  seal: string | null;
  checked: Checked;
  damage: Damage[];
  /** What `repair` found and mended. */
  repaired: Damage[];
  /** The runs that the chain says were pruned, and those whose checkpoints it says were rebuilt. */
  pruned: string[];
  rebuilt: string[];
}

const blank = (): Verification => ({
  ok: false,
  seal: null,
  checked: { seals: 0, runs: 0, decisions: 0, acceptances: 0, evidence: 0, checkpoints: 0 },
  damage: [],
  repaired: [],
  pruned: [],
  rebuilt: [],
});

/** Checks the chain of seals, the SQLite file, and every byte of evidence and checkpoints. Jobs may run meanwhile. */
export async function verify(options: VerifyOptions = {}): Promise<Verification> {
  const seals = (options.seals ?? []).map(checkedSeal);
  try {
    return await withExistingHome(options, async (home) => {
      const look = (): Promise<Verification> =>
        withoutPruning(home, () => examine(home, seals, options.signal), options.signal);
      const before = await look();
      if (before.ok || !options.repair) return before;

      const { repair } = await import('./repair.js');
      await repair(home, before.damage, options);
      const after = await look();
      const remains = new Set(after.damage.map(({ kind, subject }) => `${kind} ${subject}`));
      return { ...after, repaired: before.damage.filter(({ kind, subject }) => !remains.has(`${kind} ${subject}`)) };
    });
  } catch (error) {
    if (!isCorruption(error) && !hasCode(error, 'damaged')) throw error;
    const cause = error instanceof DaybookError ? messageOf(error.cause ?? error.fault.problem) : messageOf(error);
    return { ...blank(), damage: [storeDamage(join(homePath(options.home), STORE_FILE), cause)] };
  }
}

async function examine(home: Home, keptSeals: readonly string[], signal?: AbortSignal): Promise<Verification> {
  const found = blank();
  const { checked } = found;
  const history = historyOf(home);
  const pruned = subjectsOf(history, 'prune');
  checked.seals = history.entries.length;
  checked.runs = history.runs.filter((run) => run.isSealable).length;
  checked.decisions = history.decisions.length;
  checked.acceptances = history.decisions.filter(({ kind }) => kind === 'accept').length;

  const checks = [
    fileDamage(home, checked, signal),
    emptinessDamage(home),
    chainDamage(history, keptSeals),
    runDamage(home, history, signal),
    decisionDamage(history),
    closeDamage(home, history, signal),
    checkpointDamage(home, checked, signal),
    cacheDamage(home, signal),
  ];
  const damage = (await together(checks.map(collect))).flat();
  return {
    ...found,
    ok: damage.length === 0,
    seal: history.entries.at(-1)?.seal ?? null,
    damage,
    pruned: [...pruned],
    rebuilt: [...subjectsOf(history, 'rebuild')].filter((run) => !pruned.has(run)),
  };
}
