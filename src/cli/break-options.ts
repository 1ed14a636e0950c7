import { type Command, InvalidArgumentError, Option } from 'commander';
import { type FailOn, failedChecks, failOnWords } from '../jobs/checks.js';
import type { PolicyOptions } from '../reconcile/breaks/policy.js';
import type { RunReport } from '../runs/report.js';
import type { JobName } from '../store/request.js';
import { EXIT } from './exit.js';
import { days, listOption, wordsOf } from './options.js';
import { printableLines } from './text.js';

function tolerances(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const pairs = wordsOf(text).map((word) => word.split('='));
  if (pairs.every((pair) => pair.length === 2)) return { ...earlier, ...Object.fromEntries(pairs) };
  throw new InvalidArgumentError('Give a currency and an amount, such as USD=0.05.');
}

export interface FailOnFlags {
  failOn?: FailOn[];
}

export const failOnOption = (job?: JobName): Option =>
  listOption('--fail-on <what>', 'exit with status 3 if the run finds any', failOnWords(job));

/** Says which checks a completed run does not pass, and sets the exit status. */
export function applyFailOn(report: RunReport, failOn: readonly FailOn[] | undefined): void {
  for (const failure of failedChecks(report, failOn)) {
    console.error(printableLines(failure));
    process.exitCode = EXIT.checkFailed;
  }
}

export interface BreakFlags extends PolicyOptions, FailOnFlags {}

/** The flags of a reconciliation that concern its breaks. */
export function addBreakOptions(command: Command): Command {
  const options = [
    new Option('--tolerance <currency=amount>', 'set aside breaks up to this amount; repeatable').argParser(tolerances),
    new Option('--grace-days <days>', 'set aside breaks until they are this old').argParser(days),
    failOnOption('reconcile'),
  ];
  for (const option of options) command.addOption(option.helpGroup('Breaks:'));
  return command;
}
