import { statSync } from 'node:fs';
import { keptByCloses } from '../../store/closes.js';
import type { Home } from '../../store/home.js';
import { PULLED_CONTENTS } from '../../store/pulls.js';

/** What nothing would refer to once some runs are gone. */
export interface Unused {
  checkpoints: number[];
  parts: string[];
  evidence: string[];
}

const OF_OTHER_RUNS = 'run NOT IN (SELECT value FROM json_each(?))';

/** Call it in a transaction. */
export function unusedWithout(home: Home, runs: readonly string[]): Unused {
  const { store } = home;
  const leaving = JSON.stringify(runs);

  const roots = `SELECT DISTINCT checkpoint FROM all_steps WHERE checkpoint IS NOT NULL AND ${OF_OTHER_RUNS}`;
  const checkpoints = home.checkpoints.reachableFrom(store.column<number>(roots, leaving));
  const tables = [...checkpoints].flatMap((id) => Object.values(home.checkpoints.lookUp(id)?.tables ?? {}));
  const parts = new Set([
    ...tables.map((table) => table.sha256),
    ...home.indexes.within(checkpoints),
    ...keptByCloses(home.decisions).parts,
  ]);
  const stored = new Set([
    ...store.column<string>('SELECT DISTINCT sha256 FROM part_chunks'),
    ...home.parts.listCached(),
  ]);
  const evidence = new Set(
    store.column<string>(
      `SELECT DISTINCT sha256 FROM run_files WHERE ${OF_OTHER_RUNS} UNION ${PULLED_CONTENTS}`,
      leaving,
    ),
  );
  return {
    checkpoints: home.checkpoints.ids().filter((id) => !checkpoints.has(id)),
    parts: [...stored].filter((sha256) => !parts.has(sha256)),
    evidence: home.evidence.list().filter((sha256) => !evidence.has(sha256)),
  };
}

export function bytesOf(home: Home, { parts, evidence }: Unused): number {
  const fileBytes = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const sizes = [
    ...parts.map((sha256) => home.parts.storedBytes(sha256) + fileBytes(home.parts.pathOf(sha256))),
    ...evidence.map((sha256) => fileBytes(home.evidence.pathOf(sha256))),
  ];
  return sizes.reduce((sum, bytes) => sum + bytes, 0);
}
