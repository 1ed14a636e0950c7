import type { Outcome } from '../steps/job.js';
import { JOB_NAMES, type JOBS, type JobName, jobOf } from './index.js';

type WordsOf<Each> = Each extends { checks: infer Checks } ? keyof Checks : never;

export type FailOn = WordsOf<(typeof JOBS)[JobName]>;

/** What `--fail-on` can name: for one job, or for any. */
export const failOnWords = (job?: JobName): FailOn[] =>
  (job ? [job] : JOB_NAMES).flatMap((name) => Object.keys(jobOf({ job: name }).checks ?? {}) as FailOn[]);

/** A sentence for each check that a completed run does not pass. */
export function failedChecks(report: Outcome & { id: string; job: JobName }, failOn: readonly FailOn[] = []): string[] {
  const checks = Object.entries(jobOf(report).checks ?? {}).filter(([word]) => failOn.includes(word as FailOn));
  return checks.flatMap(([word, { noun, count }]) => {
    const found = count(report);
    return found === 0 ? [] : [`--fail-on ${word}: run ${report.id} has ${found} ${noun}${found === 1 ? '' : 's'}.`];
  });
}
