import type { Home } from './home.js';
import type { KeptFile } from './manifests.js';
import type { Run } from './runs.js';

type NamedFile = Pick<KeptFile, 'role' | 'name'> & { sha256?: string };

/**
 * Tells which of a run's files somebody has since told its job to forget. A file that comes back to the inputs
 * afterwards is not forgotten for the runs that find it there. With `before`, later decisions are left out.
 */
export function forgottenSince(home: Home, run: Run, before?: number | null): (file: NamedFile) => boolean {
  const forgotten = home.decisions
    .inForce({ kind: 'forget', series: run.series, before })
    .filter((decision) => decision.decidedAt > run.startedAt);
  return ({ role, name, sha256 }) =>
    forgotten.some(({ subject, details }) => details.role === role && (subject === name || details.sha256 === sha256));
}
