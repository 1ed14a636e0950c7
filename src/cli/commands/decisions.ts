import type { Command } from 'commander';
import { badOption } from '../../core/errors.js';
import { ACCEPT_OPTIONS, FILTER_OPTIONS, NOTE_OPTIONS, UNDO_OPTIONS } from '../../library/breaks/options.js';
import { addFlags, optionsFrom } from '../flags.js';
import { type CommonFlags, example, flagsOf, jsonOption } from '../options.js';
import { describeAccepted, describeNoted, describeUndone } from '../summaries/decisions.js';
import { print } from '../text.js';
import { readingOptions } from './breaks.js';

const A_BREAK = "a break's id, its order's number, or the id of its order, transaction or payout";

async function accept(names: string[], flags: CommonFlags): Promise<void> {
  const options = { ...optionsFrom(ACCEPT_OPTIONS, flags), ...readingOptions(flags) };
  const filter = optionsFrom(FILTER_OPTIONS, flags);
  if (names.length > 0 && Object.keys(filter).length > 0) {
    throw badOption('breaks are named, and a filter is given too', 'Give one or the other.');
  }
  const { acceptBreaks } = await import('../../library/breaks/accept.js');
  const accepted = await acceptBreaks(names.length > 0 ? names : filter, options);
  print(flags, { accepted }, () => describeAccepted(accepted, flags));
}

async function note(names: string[], flags: CommonFlags): Promise<void> {
  const options = { ...optionsFrom(NOTE_OPTIONS, flags), ...readingOptions(flags) };
  const { noteBreaks } = await import('../../library/breaks/note.js');
  const noted = await noteBreaks(names, options);
  print(flags, { noted }, () => describeNoted(noted));
}

async function undo(names: string[], flags: CommonFlags): Promise<void> {
  const options = { ...optionsFrom(UNDO_OPTIONS, flags), ...readingOptions(flags) };
  const { undoDecisions } = await import('../../library/breaks/decisions.js');
  const undone = await undoDecisions(names, options);
  print(flags, { undone }, () => describeUndone(undone));
}

function addAcceptCommand(program: Command): void {
  const command = program
    .command('accept')
    .summary('record that a break is known and can be left')
    .description(
      'Record who accepts some breaks, or all that match a filter, and why. Each reopens if its facts change.',
    )
    .argument('[break...]', A_BREAK)
    .addHelpText('after', example("daybook accept order:A-1006 --reason 'written off' --account 'Bad debts'"))
    .action((names: string[]) => accept(names, flagsOf(command)));
  addFlags(addFlags(command, ACCEPT_OPTIONS).addOption(jsonOption()), FILTER_OPTIONS);
}

function addNoteCommand(program: Command): void {
  const command = program
    .command('note')
    .summary('add a note, an assignee or a follow-up date to a break')
    .description('Record a note on some breaks, who is to deal with them, or when to look again. They stay open.')
    .argument('<break...>', A_BREAK)
    .addHelpText('after', example("daybook note order:A-1006 --text 'reminder sent' --follow-up 2026-02-15"))
    .action((names: string[]) => note(names, flagsOf(command)));
  addFlags(command, NOTE_OPTIONS).addOption(jsonOption());
}

function addUndoCommand(program: Command): void {
  const command = program
    .command('undo')
    .summary('take a decision back')
    .description('Take back a decision of any kind. The log keeps both the decision and the undo.')
    .argument('<decision...>', 'a decision such as decision:12 or decision:12-40, or a break or file for its latest')
    .addHelpText('after', example("daybook undo order:A-1006 --reason 'the wrong order'"))
    .action((names: string[]) => undo(names, flagsOf(command)));
  addFlags(command, UNDO_OPTIONS).addOption(jsonOption());
}

export function addDecisionCommands(program: Command): void {
  addAcceptCommand(program);
  addNoteCommand(program);
  addUndoCommand(program);
}
