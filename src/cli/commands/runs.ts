import { Argument, type Command } from 'commander';
import { EXPORT_OPTIONS, LIST_RUNS_OPTIONS } from '../../runs/job-options.js';
import { addFlags, optionsFrom } from '../flags.js';
import { interruptible } from '../interrupt.js';
import { howToContinue, runAndPrint } from '../job.js';
import { type CommonFlags, engineOption, example, flagsOf, type JobFlags, jsonOption } from '../options.js';
import { describeResults } from '../summaries/index.js';
import { describeListings, describeSteps } from '../summaries/runs.js';
import { print, printable, printNote, shortPath } from '../text.js';

export const RUN_ARGUMENT = 'a run id, a unique prefix of one, or "latest"';

const namedRun = (): Argument => new Argument('<run>', RUN_ARGUMENT);
const namedOrLatestRun = (): Argument => new Argument('[run]', RUN_ARGUMENT).default('latest');

const library = (): Promise<typeof import('../../library/runs.js')> => import('../../library/runs.js');

export function addRunCommands(program: Command): void {
  const aboutRun = (name: string, description: string, sample: string, run = namedRun()): Command =>
    program
      .command(name)
      .description(description)
      .addArgument(run)
      .addOption(jsonOption())
      .addHelpText('after', example(sample));

  addFlags(program.command('runs'), LIST_RUNS_OPTIONS)
    .description('list the runs, newest first')
    .addOption(jsonOption())
    .addHelpText('after', example('daybook runs --limit 10'))
    .action((_flags, command) => list(flagsOf(command)));

  aboutRun('show', "show a run's steps and its summary, or why it failed", 'daybook show', namedOrLatestRun()).action(
    (run, _flags, command) => show(run, flagsOf(command)),
  );

  aboutRun('retry', 'continue a failed or cancelled run, even if its inputs have gone', 'daybook retry latest')
    .addOption(engineOption())
    .action((run, _flags, command) => retry(run, flagsOf(command)));

  aboutRun('cancel', 'stop a running job; what has finished is kept', 'daybook cancel latest').action(
    (run, _flags, command) => cancel(run, flagsOf(command)),
  );

  const exporting = aboutRun(
    'export',
    "write a run's results to a folder",
    'daybook export --out results --format parquet',
    namedOrLatestRun(),
  );
  addFlags(exporting, EXPORT_OPTIONS).action((run, _flags, command) => exportResults(run, flagsOf(command)));
}

async function list(flags: CommonFlags): Promise<void> {
  const runs = await (await library()).listRuns({ ...optionsFrom(LIST_RUNS_OPTIONS, flags), home: flags.home });
  print(flags, runs, () => [
    runs.length > 0 ? describeListings(runs) : 'This home has no runs yet. To see one: daybook demo',
  ]);
}

const UNFINISHED = { running: 'is still running', failed: 'failed', cancelled: 'was cancelled' };

async function show(run: string, flags: CommonFlags): Promise<void> {
  const report = await (await library()).showRun(run, flags);
  print(flags, report, () => {
    const { id, status, failure } = report;
    const overview = [describeListings([report]), describeSteps(report.steps)];
    if (status === 'completed') return describeResults(report, flags, overview);
    const cause = failure?.message.split('\n').map(printable).join('\n') ?? '';
    const next = status === 'running' ? '' : howToContinue(flags, id, failure?.name === 'InputError');
    return [`Run ${id} ${UNFINISHED[status]}.`, cause, ...overview, next];
  });
}

async function retry(run: string, flags: JobFlags): Promise<void> {
  const { retryRun, showRun } = await library();
  const { id, name, status, failure } = await showRun(run, flags);
  if (status === 'completed') printNote(`Run ${id} has completed, so there is nothing to retry. This is its summary.`);
  if (failure?.name === 'InputError')
    printNote('A retry reads the files as the run copied them, and sees no later edit.');
  await runAndPrint(flags, async (options) => {
    const report = await retryRun(id, options);
    if (name !== null) await (await import('../../schedule/named-jobs.js')).sendAlertsOf(name, options);
    return report;
  });
}

async function cancel(run: string, flags: CommonFlags): Promise<void> {
  const cancelled = await (await library()).cancelRun(run, flags);
  print(flags, cancelled, () => [`Run ${cancelled.id} is cancelled.\n${howToContinue(flags, cancelled.id, false)}`]);
}

async function exportResults(run: string, flags: CommonFlags): Promise<void> {
  const options = { ...optionsFrom(EXPORT_OPTIONS, flags), home: flags.home };
  const { exportRun } = await library();
  const { id, counts } = await interruptible((signal) => exportRun(run, { ...options, signal, onNotice: printNote }));
  const tables = Object.keys(counts).join(', ');
  print(flags, { ...counts, run: id }, () => [`Wrote ${tables} of run ${id} to ${printable(shortPath(options.out))}.`]);
}
