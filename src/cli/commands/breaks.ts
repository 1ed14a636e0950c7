import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { hasCode } from '../../core/errors.js';
import type { AcceptOptions } from '../../library/breaks/accept.js';
import type { Break, ListBreaksOptions } from '../../library/breaks/list.js';
import { CHANGES, STANDINGS } from '../../reconcile/breaks/rules/model.js';
import { type CommonFlags, days, example, flagsOf, jsonOption, listOption, positiveInteger } from '../options.js';
import { describeAcceptanceLog, describeAccepted, describeBreakList } from '../summaries/breaks.js';
import { print, printable, printableJson } from '../text.js';

const BREAKS_SHOWN = 20;

const addRunOptions = (command: Command): Command =>
  command
    .option('--job <name>', "a job's name or id, at its greatest cutoff that has come")
    .option('--run <run>', 'a run (default: the latest reconciliation)')
    .addOption(jsonOption());

const onNotice = (message: string): void => console.error(printable(message));

interface ListFlags extends CommonFlags, ListBreaksOptions {
  home?: string;
  all?: boolean;
  log?: boolean;
}

async function list(flags: ListFlags): Promise<void> {
  if (flags.log) {
    const { listAcceptances } = await import('../../library/breaks/accept.js');
    const log = await listAcceptances({ ...flags, onNotice });
    return print(flags, log, () => describeAcceptanceLog(log));
  }
  const options = {
    ...flags,
    standing: flags.standing ?? (flags.all ? STANDINGS : undefined),
    change: flags.change ?? (flags.all ? CHANGES : undefined),
    currency: flags.currency?.map((code) => code.toUpperCase()),
    onNotice,
  };
  const { listBreaks, streamBreaksIn } = await import('../../library/breaks/list.js');
  if (flags.json) {
    const { readingHome } = await import('../../runs/with-home.js');
    return readingHome(options, (home) => streamBreaksIn(home, options, printJsonList));
  }
  const breaks = await listBreaks({ ...options, limit: flags.limit ?? BREAKS_SHOWN });
  print(flags, breaks, () => describeBreakList(breaks, flags));
}

/** Prints the same object as `listBreaks` gives, without holding all its breaks at once. */
async function printJsonList(overview: object, batches: AsyncIterable<Break[]>): Promise<void> {
  const asJson = (each: Break): string =>
    printableJson(JSON.stringify({ ...each, amount: each.amount?.toString() ?? null }));
  async function* text(): AsyncGenerator<string> {
    yield `${printableJson(JSON.stringify(overview)).slice(0, -1)},"breaks":[`;
    let separator = '';
    for await (const batch of batches) {
      yield separator + batch.map(asJson).join();
      separator = ',';
    }
    yield ']}\n';
  }
  await pipeline(text, process.stdout, { end: false }).catch((error) => {
    if (!hasCode(error, 'EPIPE')) throw error;
  });
}

function addListCommand(program: Command): void {
  const command = program
    .command('breaks')
    .summary('list what needs a person, largest first')
    .description("List what does not agree, largest first, and what is new since the job's earlier cutoff.")
    .argument('[run]', 'the same as --run')
    .addOption(listOption('--change <change>', 'only these', CHANGES))
    .addOption(listOption('--standing <standing>', 'these, and not just the open ones', STANDINGS))
    .option('--all', 'also those that are young, small, accepted, resolved or gone')
    .addOption(listOption('--kind <kind>', 'only these kinds, such as unpaid or missing_order'))
    .addOption(listOption('--currency <code>', 'only these currencies'))
    .option('--outlook <outlook>', 'only the unpaid orders estimated to be expected, or overdue')
    .option('--min-age-days <days>', 'only those at least this old', days)
    .option('--max-age-days <days>', 'only those at most this old', days)
    .option('--search <text>', "only those with this in their id or their parent's")
    .option('--sort <order>', 'largest (the default), smallest, oldest, newest, kind or id')
    .option('--limit <count>', `how many to list (default: ${BREAKS_SHOWN}, or all with --json)`, positiveInteger)
    .option('--no-estimate', 'skip the estimate of late payments, which reads the whole history')
    .option('--log', "list the job's acceptances instead: who, when and why")
    .addHelpText('after', example('daybook breaks --change new'))
    .action((run?: string) => list({ run, ...flagsOf<ListFlags>(command) }));
  addRunOptions(command);
}

function addAcceptCommand(program: Command): void {
  const command = program
    .command('accept')
    .summary('record that a break is known and can be left')
    .description('Record who accepts a break, when and why. It reopens if its facts change.')
    .argument('<break...>', "a break's id, or the id of its order, transaction or payout")
    .requiredOption('--reason <text>', 'why it can be left')
    .option('--by <name>', 'who accepts it (default: DAYBOOK_USER, or the login name)')
    .addHelpText('after', example("daybook accept order:A-1006 --reason 'written off'"))
    .action(async (ids: string[]) => {
      const flags = flagsOf<CommonFlags & AcceptOptions & { home?: string }>(command);
      const { acceptBreaks } = await import('../../library/breaks/accept.js');
      const accepted = await acceptBreaks(ids, { ...flags, onNotice });
      print(flags, { accepted }, () => describeAccepted(accepted));
    });
  addRunOptions(command);
}

export function addBreakCommands(program: Command): void {
  addListCommand(program);
  addAcceptCommand(program);
}
