import type { Option } from 'commander';
import { type FailOn, failedChecks, failOnWords } from '../jobs/checks.js';
import type { JobName } from '../jobs/index.js';
import type { RunReport } from '../runs/report.js';
import { EXIT } from './exit.js';
import { listOption } from './options.js';
import { printableLines } from './text.js';

export interface FailOnFlags {
  failOn?: FailOn[];
}

export const failOnOption = (job?: JobName): Option =>
  listOption('--fail-on <what>', 'Exit with status 3 if the run finds any of these.', failOnWords(job));

/** Says which checks a completed run does not pass, and sets the exit status. */
export function applyFailOn(report: RunReport, failOn: readonly FailOn[] | undefined): void {
  for (const failure of failedChecks(report, failOn)) {
    console.error(printableLines(failure));
    process.exitCode = EXIT.checkFailed;
  }
}
