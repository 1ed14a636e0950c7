import type { Command } from 'commander';
import { CHECK_OPTIONS, CLOSE_OPTIONS, PERIODS_OPTIONS, REOPEN_OPTIONS } from '../../close/options.js';
import { addFlags, optionsFrom } from '../flags.js';
import { withProgress } from '../job.js';
import { type CommonFlags, example, flagsOf, type JobFlags, jsonOption } from '../options.js';
import { perform } from '../perform.js';
import { print } from '../text.js';

interface CloseFlags extends JobFlags {
  check?: boolean;
}

const A_MONTH = 'a month, such as 2026-01';

const library = (): Promise<typeof import('../../close/index.js')> => import('../../close/index.js');
const summaries = (): Promise<typeof import('../summaries/close.js')> => import('../summaries/close.js');

async function check(month: string, flags: CloseFlags): Promise<void> {
  const [{ checkPeriod }, { describeCheck }] = [await library(), await summaries()];
  const work = async (options: object) => {
    const found = await checkPeriod(month, { ...optionsFrom(CHECK_OPTIONS, flags), ...options });
    return { ok: found.obstacles.length === 0, ...found };
  };
  await perform(flags, work, describeCheck);
}

async function close(month: string, flags: CloseFlags): Promise<void> {
  if (flags.check) return check(month, flags);
  const options = { ...optionsFrom(CLOSE_OPTIONS, flags), home: flags.home };
  const [{ closePeriod }, { describeClose }] = [await library(), await summaries()];
  // Without `onStart`, a failure is not told to go on with "retry": repeating this command does that.
  const closed = await withProgress(flags, ({ engine, signal, onProgress, onNotice }) =>
    closePeriod(month, { ...options, engine, signal, onProgress, onNotice }),
  );
  print(flags, closed, () => describeClose(closed, flags));
}

async function periods(flags: CommonFlags): Promise<void> {
  const [{ listPeriods }, { describePeriods }] = [await library(), await summaries()];
  await perform(
    flags,
    (options) => listPeriods({ ...optionsFrom(PERIODS_OPTIONS, flags), ...options }),
    describePeriods,
  );
}

async function reopen(month: string, flags: CommonFlags): Promise<void> {
  const given = optionsFrom(REOPEN_OPTIONS, flags);
  const [{ reopenPeriod }, { describeReopening }] = [await library(), await summaries()];
  await perform(flags, (options) => reopenPeriod(month, { ...given, ...options }), describeReopening);
}

function addCloseCommand(program: Command): void {
  const command = program
    .command('close')
    .summary("close a month, and write its journal and the accountant's pack")
    .description('Close a month for good, running the job first if need be. A closed month gives the same files again.')
    .argument('<month>', A_MONTH)
    .option('--check', 'Only say what stands between the month and its close.')
    .addHelpText('after', example("daybook close 2026-01 --out january --reason 'the rest is being chased'"))
    .action((month: string) => close(month, flagsOf(command)));
  addFlags(command, CLOSE_OPTIONS).addOption(jsonOption());
}

function addPeriodsCommand(program: Command): void {
  const command = program
    .command('periods')
    .description("list a job's months, with who closed each and when")
    .addHelpText('after', example('daybook periods'))
    .action(() => periods(flagsOf(command)));
  addFlags(command, PERIODS_OPTIONS).addOption(jsonOption());
}

function addReopenCommand(program: Command): void {
  const command = program
    .command('reopen')
    .summary('open the last closed month again')
    .description('Open the last closed month again. Its close is kept, and the log says who reopened it and why.')
    .argument('<month>', A_MONTH)
    .addHelpText('after', example("daybook reopen 2026-01 --reason 'the wrong opening balance'"))
    .action((month: string) => reopen(month, flagsOf(command)));
  addFlags(command, REOPEN_OPTIONS).addOption(jsonOption());
}

export function addClosingCommands(program: Command): void {
  addCloseCommand(program);
  addPeriodsCommand(program);
  addReopenCommand(program);
}
