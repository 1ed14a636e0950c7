import { resolve } from 'node:path';
import type { Command, Option } from 'commander';
import { badOption } from '../../core/errors.js';
import { plural } from '../../core/words.js';
import { failOnWords } from '../../jobs/checks.js';
import type { DayOutcome, JobStatus } from '../../schedule/named-jobs.js';
import { BACKFILL_OPTIONS, CONFIG_OPTIONS, NAMED_JOB_OPTIONS } from '../../schedule/options.js';
import { applyFailOn, type FailOnFlags, failOnOption } from '../break-options.js';
import { EXIT } from '../exit.js';
import { flagFor } from '../flags.js';
import { printResults, withProgress } from '../job.js';
import { addRunningOptions, engineOption, example, flagsOf, type JobFlags, jsonOption } from '../options.js';
import { print, printable, shortPath, style, table } from '../text.js';

interface NamedJobFlags extends JobFlags {
  config?: string;
}

interface RunFlags extends NamedJobFlags, FailOnFlags {
  cutoff?: string;
  wait: boolean;
}

interface BackfillFlags extends NamedJobFlags {
  from: string;
  to: string;
  again?: boolean;
}

const JOB_ARGUMENT = "a job's name in daybook.yaml";

const configOption = (): Option => flagFor(CONFIG_OPTIONS.config);

export function addJobCommands(program: Command): void {
  program
    .command('init')
    .description('write a commented daybook.yaml')
    .addOption(configOption())
    .addHelpText('after', example('daybook init'))
    .action((_flags, command) => init(flagsOf(command)));

  program
    .command('jobs')
    .description('check daybook.yaml, and list its jobs with their latest day and next run')
    .addOption(configOption())
    .addOption(jsonOption())
    .addHelpText('after', example('daybook jobs'))
    .action((_flags, command) => list(flagsOf(command)));

  const runCommand = program
    .command('run')
    .description('run a job of daybook.yaml once, and send its alerts')
    .argument('<job>', JOB_ARGUMENT)
    .addOption(configOption())
    .addOption(flagFor(NAMED_JOB_OPTIONS.cutoff))
    .addOption(failOnOption())
    .addOption(flagFor(NAMED_JOB_OPTIONS.wait))
    .addHelpText('after', example('daybook run daily --cutoff 2026-02-01'))
    .action((job, _flags, command) => run(job, flagsOf(command)));
  addRunningOptions(runCommand);

  program
    .command('backfill')
    .description('run a job of daybook.yaml for each day of a span that has no result')
    .argument('<job>', JOB_ARGUMENT)
    .addOption(configOption())
    .addOption(flagFor(BACKFILL_OPTIONS.from).makeOptionMandatory())
    .addOption(flagFor(BACKFILL_OPTIONS.to).makeOptionMandatory())
    .addOption(flagFor(BACKFILL_OPTIONS.again))
    .addOption(jsonOption())
    .addOption(engineOption())
    .addHelpText('after', example('daybook backfill daily --from 2026-01-01 --to 2026-01-31'))
    .action((job, _flags, command) => runBackfill(job, flagsOf(command)));
}

async function init(flags: NamedJobFlags): Promise<void> {
  const { initConfig } = await import('../../schedule/init.js');
  console.log(`Wrote ${printable(shortPath(await initConfig(flags)))}. Put in your paths, then: daybook run daily`);
}

async function list(flags: NamedJobFlags): Promise<void> {
  const jobs = await (await import('../../schedule/named-jobs.js')).listJobs(flags);
  const rows = jobs.map(({ name, job, schedule, timezone, nextRun, paused, days: [latest] }) => [
    name,
    job,
    schedule ? `${schedule} ${timezone}` : '',
    latest ? `${latest.day} ${latest.status}` : '',
    paused ? 'paused' : (nextRun ?? ''),
  ]);
  print(flags, jobs, () => [
    table(['Name', 'Job', 'Schedule', 'Latest day', 'Next run'], rows),
    ...jobs.flatMap(warningsOf),
  ]);
}

function warningsOf({ name, paused, undeliveredAlerts }: JobStatus): string[] {
  const warnings = paused
    ? [`The schedule of ${name} is paused in Temporal. The job does not run until it is resumed there.`]
    : [];
  const [oldest] = undeliveredAlerts;
  if (!oldest) return warnings;
  const count = plural(undeliveredAlerts.length, 'undelivered alert');
  const cause = oldest.problem ? `: ${oldest.problem}` : '';
  return [...warnings, `${name} has ${count}, owed since ${oldest.owedSince}${cause}.`];
}

/** Names the home wherever another command would not find it, so that the hints that are printed work. */
async function withJobsHome<Flags extends NamedJobFlags>(flags: Flags): Promise<Flags> {
  const home = (await import('../../schedule/config/load.js')).homeFor(flags);
  return home === resolve(process.env.DAYBOOK_HOME || '.daybook') ? flags : { ...flags, home };
}

async function run(name: string, given: RunFlags): Promise<void> {
  const flags = await withJobsHome(given);
  const { config, cutoff, wait } = flags;
  const { runNamedJob } = await import('../../schedule/named-jobs.js');
  const failOn = await checksOf(name, flags);
  const outcome = await withProgress(flags, (options) => runNamedJob(name, { ...options, config, cutoff, wait }));
  if (outcome.report) printResults(flags, outcome.report);
  else if (flags.json) print(flags, outcome, () => []);
  reportTrouble(outcome);
  if (outcome.report) applyFailOn(outcome.report, failOn);
}

/** The flag's checks, or else the file's. One that the job can never fail is a mistake. */
async function checksOf(name: string, flags: RunFlags): Promise<FailOnFlags['failOn']> {
  const job = (await import('../../schedule/config/load.js')).loadJob(name, flags);
  const words = failOnWords(job.job);
  const foreign = flags.failOn?.find((word) => !words.includes(word));
  if (foreign === undefined) return flags.failOn ?? ('failOn' in job ? job.failOn : undefined);
  const remedy = words.length > 0 ? `Choose from ${words.join(', ')}.` : 'Leave it out.';
  throw badOption(`--fail-on ${foreign} does not apply to a ${job.job} job`, remedy);
}

async function runBackfill(name: string, given: BackfillFlags): Promise<void> {
  const flags = await withJobsHome(given);
  const { config, from, to, again } = flags;
  const { backfill } = await import('../../schedule/named-jobs.js');
  const outcomes = await withProgress(flags, (options) => {
    const onDay = (outcome: DayOutcome): void => options.onNotice?.(describeDay(outcome));
    return backfill(name, { ...options, config, from, to, again, onDay });
  });

  const days = outcomes.map(({ report, ...day }) => ({ ...day, ran: report !== undefined }));
  const ran = days.filter((day) => day.ran).length;
  const missed = days.filter((day) => day.status === 'missed').length;
  const kept = days.length - ran - missed;
  print(flags, days, () => [
    `Of ${plural(days.length, 'day')}, ${ran} ran, ${kept} had a result already, and ${missed} lacked files.`,
  ]);
  for (const outcome of outcomes) reportTrouble(outcome);
}

function describeDay({ day, status, run, report, error }: DayOutcome): string {
  const origin = report || error ? 'run' : 'earlier run';
  return run ? `${day} ${status} (${origin} ${run})` : `${day} ${status}`;
}

function reportTrouble({ job, day, status, problem }: DayOutcome): void {
  if (problem === null) return;
  const heading = status === 'missed' ? `${job} did not run for ${day}.` : `${job} may be incomplete for ${day}.`;
  console.error([style('red', heading, process.stderr), ...problem.split('\n').map(printable)].join('\n'));
  process.exitCode = EXIT.checkFailed;
}
