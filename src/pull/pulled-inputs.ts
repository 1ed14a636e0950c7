// What a run takes from its job's pulls. It needs none of the code that pulls.
import { DaybookError } from '../core/errors.js';
import { cutoffInZone } from '../core/time.js';
import type { Home } from '../store/home.js';
import type { KeptFile } from '../store/manifests.js';
import { Pulls, type Reach } from '../store/pulls.js';
import type { RunRequest } from '../store/request.js';
import { isoTime } from './connector.js';

export interface PulledInputs {
  files: KeptFile[];
  /** A sentence for each thing that the sources could not give of the time before the cutoff. */
  gaps: string[];
  notices: string[];
}

export function gapsBefore(cutoff: number, source: string, reach: Reach | undefined, timezone: string): string[] {
  const incomplete = `The pull from ${source} is incomplete.`;
  if (!reach) return [`${incomplete} It has not finished.`];
  const gaps = reach.gaps.filter(({ after }) => after < cutoff).map(({ sentence }) => sentence);
  if (reach.through < cutoff) {
    const through = cutoffInZone(isoTime(reach.through), timezone);
    gaps.push(`It reaches only to ${through}. ${reach.lag ?? 'Run the job again after the cutoff.'}`);
  }
  return gaps.map((gap) => `${incomplete} ${gap}`);
}

/** Every file with records that the job has pulled from its sources. */
export async function pulledInputs(home: Home, { name: job, pull }: RunRequest, role = 'input'): Promise<PulledInputs> {
  const inputs: PulledInputs = { files: [], gaps: [], notices: [] };
  if (job === undefined || !pull) return inputs;
  for (const { name: source } of pull.sources) {
    const pulls = new Pulls(home.store, job, source);
    const [reach, files] = home.store.snapshot(() => [pulls.state()?.reach, pulls.files()] as const);
    for (const { name, sha256, bytes } of files.filter(({ records }) => records > 0)) {
      if (!(await home.evidence.holds(sha256))) throw lost(home.evidence.pathOf(sha256), name, job);
      inputs.files.push({ role, name, path: name, sha256, bytes });
    }
    inputs.gaps.push(...gapsBefore(pull.cutoff, source, reach, pull.timezone));
    inputs.notices.push(...(reach?.notices ?? []));
  }
  return inputs;
}

const lost = (file: string, name: string, job: string): DaybookError =>
  new DaybookError({
    code: 'damaged',
    at: { file },
    problem: `the stored copy of ${name} is missing or damaged`,
    remedy: `Take it from a backup, or fetch everything anew with "daybook pull ${job} --again".`,
  });
