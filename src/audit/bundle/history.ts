// What a run owes to earlier runs and to people. It cannot be computed from the evidence, so a bundle carries it.
import { basename } from 'node:path';
import { jobOf } from '../../jobs/index.js';
import type { Home } from '../../store/home.js';
import type { SealedResults } from '../../store/run-seals.js';
import type { Run } from '../../store/runs.js';

/** A row of the store's table `checkpoints`, with its JSON as text, since its digest covers that text. */
export interface CheckpointRecord extends Record<'key' | 'step' | 'version' | 'madeBy', string> {
  id: number;
  tables: string;
  facts: string;
  needs: string;
  digest: string;
}

export interface RunHistory {
  /** The job, as its decisions name it. */
  series: string;
  /** The name of the folder in which it ran, with no path. */
  folder: string;
  startedAt: number;
  notices: string[];
  /** What the run's entry in the chain has the hash of. It ties the checkpoints to the seal. */
  results: SealedResults;
  /** Those of the steps that depend on history, and all that they need. */
  checkpoints: CheckpointRecord[];
}

export const historySteps = async (run: { job: string }): Promise<readonly string[]> =>
  (await jobOf(run).audit()).history?.steps ?? [];

function checkpointRecords(home: Home, roots: readonly number[]): CheckpointRecord[] {
  const query = `
    SELECT id, key, step, version, made_by AS madeBy, tables, facts, needs, digest FROM checkpoints
    WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id`;
  return home.store.all(query, JSON.stringify([...home.checkpoints.reachableFrom(roots)]));
}

export async function historyOfRun(home: Home, run: Run): Promise<RunHistory> {
  const carried = await historySteps(run);
  const steps = home.steps.checkpointed(run.id).filter(({ name }) => carried.includes(name));
  return {
    series: run.series,
    folder: basename(run.request.cwd),
    startedAt: run.startedAt,
    notices: home.manifests.notices(run.id),
    results: home.runSeals.results(run.id),
    checkpoints: checkpointRecords(
      home,
      steps.map(({ checkpoint }) => checkpoint),
    ),
  };
}

/** The hashes of the Parquet files in which checkpoints keep their tables. */
export function partsOf(checkpoints: readonly CheckpointRecord[]): string[] {
  const tables = checkpoints.flatMap((checkpoint) => Object.values<{ sha256: string }>(JSON.parse(checkpoint.tables)));
  return [...new Set(tables.map(({ sha256 }) => sha256))];
}
