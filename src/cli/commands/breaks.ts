import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { hasCode } from '../../core/errors.js';
import type { Break, ListBreaksOptions } from '../../library/breaks/list.js';
import { LIST_OPTIONS, RUN_OPTIONS } from '../../library/breaks/options.js';
import { CHANGES, STANDINGS } from '../../reconcile/breaks/rules/model.js';
import type { AuditOptions } from '../../runs/options.js';
import { addFlags, optionsFrom } from '../flags.js';
import { type CommonFlags, example, flagsOf, jsonOption } from '../options.js';
import { BREAKS_SHOWN, describeBreakList } from '../summaries/breaks.js';
import { describeDecisionLog } from '../summaries/decisions.js';
import { print, printable, printableJson } from '../text.js';

/** What every command on breaks passes on beside its own flags. */
export const readingOptions = ({ home }: CommonFlags): AuditOptions => ({
  home,
  onNotice: (message) => console.error(printable(message)),
});

interface ListFlags extends CommonFlags {
  run?: string | undefined;
  all?: boolean;
  log?: boolean;
}

async function list(flags: ListFlags): Promise<void> {
  if (flags.log) {
    const { listDecisions } = await import('../../library/breaks/decisions.js');
    const log = await listDecisions({ ...optionsFrom(RUN_OPTIONS, flags), ...readingOptions(flags) });
    return print(flags, log, () => describeDecisionLog(log));
  }
  const options = {
    ...(flags.all && { standing: STANDINGS, change: CHANGES }),
    ...(optionsFrom(LIST_OPTIONS, flags) as ListBreaksOptions),
    ...readingOptions(flags),
  };
  const { listBreaks, streamBreaksIn } = await import('../../library/breaks/list.js');
  if (flags.json) {
    const { readingHome } = await import('../../runs/with-home.js');
    return readingHome(options, (home) => streamBreaksIn(home, options, printJsonList));
  }
  const breaks = await listBreaks({ ...options, limit: options.limit ?? BREAKS_SHOWN });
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

export function addBreaksCommand(program: Command): void {
  const command = program
    .command('breaks')
    .summary('list what needs a person, largest first')
    .description("List what does not agree, largest first, and what is new since the job's earlier cutoff.")
    .argument('[run]', 'the same as --run')
    .option('--all', 'Also list the breaks that are not open, and those that have ended.')
    .option('--log', "List the job's decisions instead, with who made each, when and why.")
    .addOption(jsonOption())
    .addHelpText('after', example('daybook breaks --change new'))
    .action((run?: string) => list({ run, ...flagsOf<ListFlags>(command) }));
  addFlags(command, LIST_OPTIONS);
}
