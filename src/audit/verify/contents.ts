import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { someOf } from '../../core/words.js';

import { type Home, STORE_FILE } from '../../store/home.js';
import { PULLED_CONTENTS } from '../../store/pulls.js';
import { checkAlongside } from './alongside.js';
import { type Damage, REPAIR, storeDamage } from './damage.js';

/** How much has been read. */
export interface Checked {
  seals: number;
  runs: number;
  decisions: number;
  /** How many of the decisions accept a break. */
  acceptances: number;
  evidence: number;
  checkpoints: number;
}

/** The SQLite file and the evidence, which are about half of a home's bytes. */
export async function* fileDamage(home: Home, checked: Checked, signal?: AbortSignal): AsyncGenerator<Damage> {
  const storeFile = join(home.path, STORE_FILE);
  const pulled = home.store.column<string>(PULLED_CONTENTS);
  const contents = [...new Set([...home.manifests.contents(), ...pulled, ...home.evidence.list()])];
  const files = contents.map((sha256) => home.evidence.pathOf(sha256));
  const { storeFaults, hashes } = await checkAlongside({ storeFile, files }, signal);
  if (storeFaults.length > 0) yield storeDamage(storeFile, someOf(storeFaults));

  for (const sha256 of contents) {
    checked.evidence++;
    const path = home.evidence.pathOf(sha256);
    // Checking a bad copy again here also stops the home from trusting it.
    if (hashes.get(path) === sha256 || (await home.evidence.recheck(sha256))) continue;

    const uses = home.manifests.usesOf(sha256);
    const state = existsSync(path) ? 'damaged' : 'missing';
    const runs = someOf([...new Set(uses.map((use) => use.run))]);
    const unread = pulled.includes(sha256) ? 'a file of pulled pages' : 'a copy that no run reads';
    const copy = uses[0] ? `the copy of ${uses[0].name}, read by run ${runs},` : unread;
    yield {
      kind: 'evidence',
      subject: sha256,
      problem: `${copy} is ${state}: ${path}`,
      remedy: 'Run "daybook verify --repair" while the original file is where it was, or copy this file from a backup.',
    };
  }
}

export async function* checkpointDamage(home: Home, checked: Checked, signal?: AbortSignal): AsyncGenerator<Damage> {
  const verdicts = new Map<string, boolean>();
  for (const id of home.checkpoints.ids()) {
    checked.checkpoints++;
    const found = (problem: string): Damage => {
      const runs = home.steps.runsWith(id);
      const owner = runs.length > 0 ? ` (run ${someOf(runs)})` : '';
      return { kind: 'checkpoint', subject: String(id), problem: problem + owner, remedy: REPAIR };
    };
    const checkpoint = home.checkpoints.lookUp(id);
    if (!checkpoint) yield found(`the record of checkpoint ${id} is damaged`);

    for (const [table, { sha256 }] of Object.entries(checkpoint?.tables ?? {})) {
      signal?.throwIfAborted();
      if (!verdicts.has(sha256)) verdicts.set(sha256, await home.parts.recheck(sha256));
      if (!verdicts.get(sha256)) yield found(`table ${table} of ${checkpoint?.step} checkpoint ${id} is damaged`);
    }
  }
}

export async function* cacheDamage(home: Home, signal?: AbortSignal): AsyncGenerator<Damage> {
  for (const sha256 of home.parts.listCached()) {
    signal?.throwIfAborted();
    if (await home.parts.recheckCached(sha256)) continue;
    yield {
      kind: 'cache',
      subject: sha256,
      problem: `the cached copy of a checkpoint is damaged: ${home.parts.pathOf(sha256)}`,
      remedy: 'Delete the file, or run "daybook verify --repair". Nothing is lost: it is unpacked again when needed.',
    };
  }
}
