import type { Home } from '../../store/home.js';
import type { KeptFile } from '../../store/manifests.js';
import type { Run } from '../../store/runs.js';
import { jobIdOf, seriesOf } from '../../store/series.js';
import { SharedEvidence } from './shared-evidence.js';

const JOBS_CONSIDERED = 50;

const isNamed = (run: Run): boolean => run.request.name !== undefined;

/**
 * The job that a run belongs to. Without a name, it continues the unnamed job that has the same input paths, or else
 * the one that has mostly the same evidence. A name is never given or taken by likeness.
 */
export function chooseJob(home: Home, run: Run, files: readonly KeptFile[]): { series: string; notices: string[] } {
  const own = { series: run.series, notices: [] };
  if (home.runs.list({ job: run.job, series: run.series, status: 'completed', limit: 1 }).length > 0) return own;

  const latest = home.runs.latestOfEachSeries(JOBS_CONSIDERED, run.job).map((id) => home.runs.get(id));
  const samePaths = latest.find(({ request }) => seriesOf(request) === run.series);
  if (samePaths) return { series: samePaths.series, notices: [] };

  const evidence = new SharedEvidence(home.evidence);
  const isLike = (earlier: Run, given: readonly KeptFile[]): boolean =>
    evidence.areOneJob(home.manifests.files(earlier.id), given);
  const alike = latest.filter((earlier) => isLike(earlier, files));
  const [newest, ...older] = isNamed(run) ? [] : alike.filter((earlier) => !isNamed(earlier));
  // Two shops' files in one run are a third job, and continue neither.
  if (newest && older.every((earlier) => isLike(earlier, home.manifests.files(newest.id)))) {
    return { series: newest.series, notices: [] };
  }
  const decided = alike.find(({ series }) => home.decisions.list({ series }).length > 0);
  return decided ? { ...own, notices: [describeLookalike(decided)] } : own;
}

function describeLookalike(earlier: Run): string {
  const id = jobIdOf(earlier.series);
  const remedy = isNamed(earlier) ? `give --name ${id}` : 'give only its files, and no name';
  return `This is a new job, so what was accepted in job ${id} does not apply. To continue that job, ${remedy}.`;
}
