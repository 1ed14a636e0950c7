import { DaybookError } from '../../core/errors.js';
import type { AuditOptions } from '../../runs/options.js';
import { readableRun } from '../../runs/readable-run.js';
import { dropUnusedDamage } from '../../runs/rebuild.js';
import { hashFile } from '../../store/files.js';
import type { Home } from '../../store/home.js';
import type { Damage } from './damage.js';

/** Mends what can be had again from something intact. Records and seals are never rewritten. */
export async function repair(home: Home, damage: readonly Damage[], options: AuditOptions): Promise<void> {
  // A write to a file whose structure is broken can destroy more of it.
  if (damage.some(({ kind }) => kind === 'store')) return;
  for (const { kind, subject } of damage) {
    if (kind === 'evidence') await restoreEvidence(home, subject);
    if (kind === 'cache') home.parts.uncache(subject);
    if (kind === 'close') await restorePart(home, subject);
    if (kind === 'checkpoint') await restoreParts(home, Number(subject));
  }
  for (const run of home.runs.completedIds()) {
    try {
      await readableRun(home, run, options);
    } catch (error) {
      if (!(error instanceof DaybookError)) throw error;
      options.onNotice?.(`Run ${run} cannot be repaired: ${error.fault.problem}.`);
    }
  }
  dropUnusedDamage(home);
}

async function restoreEvidence(home: Home, sha256: string): Promise<void> {
  const originals = new Set(home.manifests.usesOf(sha256).map((use) => use.path));
  if (originals.size === 0) home.evidence.remove(sha256);
  for (const path of originals) {
    if ((await hashFile(path).catch(() => undefined)) !== sha256) continue;
    await home.evidence.keep(path, { reread: true });
    return home.evidence.sync();
  }
}

async function restoreParts(home: Home, checkpoint: number): Promise<void> {
  for (const { sha256 } of Object.values(home.checkpoints.lookUp(checkpoint)?.tables ?? {})) {
    await restorePart(home, sha256);
  }
}

async function restorePart(home: Home, sha256: string): Promise<void> {
  if (await home.parts.recheck(sha256)) return;
  home.parts.markDamaged(sha256);
  await home.parts.restoreFromCache(sha256);
}
