import type { Decision } from './decisions.js';
import type { Home } from './home.js';
import type { KeptFile } from './manifests.js';
import { listingOfFiles, type Run } from './runs.js';

type NamedFile = Pick<KeptFile, 'role' | 'name'> & { sha256?: string };

/**
 * Tells which of a run's files somebody has since told its job to forget. A file that comes back to the inputs
 * afterwards is not forgotten for the runs that find it there. With `before`, later decisions are left out.
 */
export function forgottenSince(home: Home, run: Run, before?: number | null): (file: NamedFile) => boolean {
  const forgotten = home.decisions
    .inForce({ kind: 'forget', series: run.series, before })
    .filter((decision) => decision.decidedAt > listingOfFiles(run).startedAt);
  return ({ role, name, sha256 }) =>
    forgotten.some(({ subject, details }) => details.role === role && (subject === name || details.sha256 === sha256));
}

/** The file that a decision told its job to forget. Nothing if the run that last had it was pruned. */
export function fileOfForgetting(home: Home, { run, subject, details }: Decision<'forget'>): KeptFile | undefined {
  return home.manifests.files(run).find(({ role, name }) => role === details.role && name === subject);
}

/** The files that were forgotten before a run, and whose forgetting somebody has undone since it started. */
export function recalledSince(home: Home, run: Run): KeptFile[] {
  const [{ series }, { startedAt }] = [run, listingOfFiles(run)];
  const undos = home.decisions.list({ kind: 'undo', series }).filter(({ decidedAt }) => decidedAt > startedAt);
  const undone = new Set(undos.map(({ subject }) => Number(subject)));
  return home.decisions
    .list({ kind: 'forget', series })
    .filter(({ position, decidedAt }) => undone.has(position) && decidedAt <= startedAt)
    .flatMap((decision) => fileOfForgetting(home, decision) ?? []);
}
