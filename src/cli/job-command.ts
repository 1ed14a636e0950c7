import type { Command } from 'commander';
import { failOnWords } from '../jobs/checks.js';
import { type JobName, jobOf } from '../jobs/index.js';
import type { AnyTables, JobResult } from '../runs/run-job.js';
import { applyFailOn, type FailOnFlags, failOnOption } from './break-options.js';
import { EXIT } from './exit.js';
import { addFlags, optionsFrom } from './flags.js';
import { printResults, withProgress } from './job.js';
import { addJobOptions, flagsOf, type JobFlags } from './options.js';

/** Gives a command a job's flags, and has it run that job. `checksHeading` is where help lists `--fail-on`. */
export function runsJob(command: Command, job: JobName, checksHeading = 'Options:'): void {
  addFlags(command, jobOf({ job }).options);
  if (failOnWords(job).length > 0) command.addOption(failOnOption(job).helpGroup(checksHeading));
  addJobOptions(command).action(() => run(job, flagsOf(command)));
}

async function run(name: JobName, flags: JobFlags & FailOnFlags): Promise<void> {
  const job = jobOf({ job: name });
  const own = optionsFrom(job.options, flags);
  const { runJob } = await import('../runs/run-job.js');
  const result = await withProgress(flags, (options) => runJob(name, { ...own, ...options }));
  // A job that was given nothing to read has either refused to start or read its example.
  const hasInput = Object.entries(job.options).some(([key, { kind }]) => kind.isInput && own[key] !== undefined);
  if (hasInput) printResults(flags, result);
  else await printDemo(flags, result);
  applyFailOn(result, flags.failOn);
  if (job.isUseless?.(result.summary)) process.exitCode = EXIT.checkFailed;
}

export async function printDemo(flags: JobFlags, result: JobResult<AnyTables, unknown>): Promise<void> {
  const { describeFirstRows } = await import('./summaries/first-rows.js');
  const tables = flags.json ? [] : Object.entries(jobOf(result).demoColumns ?? {});
  for (const [name, columns] of tables) console.log(`${await describeFirstRows(result, name, columns)}\n`);
  printResults(flags, result);
}
