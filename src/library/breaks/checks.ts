import type { BreakSummary } from '../../reconcile/breaks/stored.js';
import type { RunReport } from '../../runs/report.js';
import type { JobName } from '../../store/request.js';

interface Check {
  job: JobName;
  noun: string;
  count(report: RunReport): number;
}

const breaksOf = (report: RunReport): BreakSummary => (report.summary as { breaks: BreakSummary }).breaks;

const CHECKS = {
  breaks: { job: 'reconcile', noun: 'open break', count: (report) => breaksOf(report).open },
  'new-breaks': { job: 'reconcile', noun: 'new break', count: (report) => breaksOf(report).new },
  exceptions: { job: 'reconcile', noun: 'exception', count: (report) => report.counts.exceptions ?? 0 },
  rejects: { job: 'normalize', noun: 'reject', count: (report) => report.counts.rejects ?? 0 },
} satisfies Record<string, Check>;

export type FailOn = keyof typeof CHECKS;

/** What `--fail-on` can name: for one job, or for any. */
export const failOnWords = (job?: JobName): FailOn[] =>
  (Object.keys(CHECKS) as FailOn[]).filter((word) => job === undefined || CHECKS[word].job === job);

/** A sentence for each check that a completed run does not pass. */
export function failedChecks(report: RunReport, failOn: readonly FailOn[] = []): string[] {
  const words = failOnWords(report.job).filter((word) => failOn.includes(word));
  return words.flatMap((word) => {
    const { noun, count } = CHECKS[word];
    const found = count(report);
    return found === 0 ? [] : [`--fail-on ${word}: run ${report.id} has ${found} ${noun}${found === 1 ? '' : 's'}.`];
  });
}
