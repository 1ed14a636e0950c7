import { damaged } from '../store/damaged.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import { hasIntactCheckpoints } from './intact.js';
import type { AuditOptions } from './options.js';
import { completedRun } from './with-home.js';

/** Here `latest` passes over runs that have no results. */
export function resultId(home: Home, reference: string): string {
  const [latest] = reference === 'latest' ? home.runs.list({ status: 'completed', limit: 1 }) : [];
  return (latest ?? home.runs.get(reference)).id;
}

/** A completed run whose record matches its seal. */
export function sealedRun<Settings>(home: Home, reference: string): { run: Run<Settings>; hasSealedResults: boolean } {
  const run = completedRun<Settings>(home, resultId(home, reference));
  const condition = home.runSeals.condition(run.id);
  if (condition === 'intact' || condition === 'results_changed') {
    return { run, hasSealedResults: condition === 'intact' };
  }
  throw damaged(`the record of run ${run.id} does not match its seal`);
}

/** A run whose results can be trusted and read. Damaged checkpoints are first rebuilt from the evidence. */
export async function readableRun<Settings>(
  home: Home,
  reference: string,
  options: AuditOptions = {},
): Promise<Run<Settings>> {
  const { run, hasSealedResults } = sealedRun<Settings>(home, reference);
  if (hasSealedResults && (await hasIntactCheckpoints(home, run.id))) return run;

  options.onNotice?.(`A checkpoint of run ${run.id} is damaged, and is being rebuilt from the evidence.`);
  const { rebuild } = await import('./rebuild.js');
  await rebuild(home, run, options.signal);
  return run;
}
