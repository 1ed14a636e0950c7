// The commands whose decisions change a job's results.
import type { Command } from 'commander';
import { badOption } from '../../core/errors.js';
import type { DecideOptions } from '../../library/breaks/inputs.js';
import { INPUT_OPTIONS, RUN_OPTIONS } from '../../library/breaks/options.js';
import { addFlags, optionsFrom } from '../flags.js';
import { type CommonFlags, example, flagsOf, jsonOption } from '../options.js';
import { describeInput, describeVersions } from '../summaries/decisions.js';
import { print } from '../text.js';
import { readingOptions } from './breaks.js';

const A_PAYMENT = "the id of a payment's break, of a capture or of a bank line";
const QUOTE_THE_NUMBER = "A shell takes # for the start of a comment, so write 1001 or '#1001'.";

const optionsOf = (flags: CommonFlags): DecideOptions => ({
  ...optionsFrom(INPUT_OPTIONS, flags),
  ...readingOptions(flags),
});

async function match(payment: string, orders: string[], flags: CommonFlags): Promise<void> {
  const { matchPayment } = await import('../../library/breaks/inputs.js');
  const decision = await matchPayment(payment, orders, optionsOf(flags));
  print(flags, { decision }, () => describeInput(decision, flags));
}

async function reject(payment: string, orders: string[], flags: CommonFlags): Promise<void> {
  const { rejectMatch } = await import('../../library/breaks/inputs.js');
  const decision = await rejectMatch(payment, orders, optionsOf(flags));
  print(flags, { decision }, () => describeInput(decision, flags));
}

async function choose(record: string, version: string | undefined, flags: CommonFlags): Promise<void> {
  const { chooseVersion, listVersions } = await import('../../library/breaks/inputs.js');
  if (version === undefined) {
    const listed = await listVersions(record, { ...optionsFrom(RUN_OPTIONS, flags), ...readingOptions(flags) });
    return print(flags, listed, () => describeVersions(listed, flags));
  }
  if (!/^\d{1,9}$/.test(version)) {
    throw badOption(`"${version}" is not the number of a version`, 'Leave it out to list the versions.');
  }
  const decision = await chooseVersion(record, Number(version), optionsOf(flags));
  print(flags, { decision }, () => describeInput(decision, flags));
}

function addMatchCommand(program: Command): void {
  const command = program
    .command('match')
    .summary('link a payment to its orders')
    .description(`Record which orders a payment is for. It counts from the job's next run on. ${QUOTE_THE_NUMBER}`)
    .argument('<payment>', A_PAYMENT)
    .argument('<order...>', "an order's number or id, with its share if you like: 1001=12.50")
    .addHelpText('after', example("daybook match ch_14 A-1011=35.00 --reason 'the customer confirmed it'"))
    .action((payment: string, orders: string[]) => match(payment, orders, flagsOf(command)));
  addFlags(command, INPUT_OPTIONS).addOption(jsonOption());
}

function addRejectCommand(program: Command): void {
  const command = program
    .command('reject')
    .summary('turn down a suggested order or an automatic link')
    .description(`Record that a payment is not for an order. It counts from the job's next run on. ${QUOTE_THE_NUMBER}`)
    .argument('<payment>', A_PAYMENT)
    .argument('[order...]', "an order's number or id (default: all that are linked or suggested)")
    .addHelpText('after', example("daybook reject ch_14 A-1011 --reason 'another customer'"))
    .action((payment: string, orders: string[]) => reject(payment, orders, flagsOf(command)));
  addFlags(command, INPUT_OPTIONS).addOption(jsonOption());
}

function addChooseCommand(program: Command): void {
  const command = program
    .command('choose')
    .summary('say which version of a conflicting record counts')
    .description("Record which version of an order, a payment or a refund counts, from the job's next run on.")
    .argument('<record>', "a break's id, an order's number, or the id of an order, a payment or a refund")
    .argument('[version]', 'the number of the version (default: list them, and decide nothing)')
    .addHelpText('after', example("daybook choose ch_15 1 --reason 'as on the receipt'"))
    .action((record: string, version?: string) => choose(record, version, flagsOf(command)));
  addFlags(command, INPUT_OPTIONS).addOption(jsonOption());
}

export function addMatchingCommands(program: Command): void {
  addMatchCommand(program);
  addRejectCommand(program);
  addChooseCommand(program);
}
