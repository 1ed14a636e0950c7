import type { Command } from 'commander';
import { FORGET_OPTIONS } from '../../library/forget-options.js';
import { addFlags, optionsFrom } from '../flags.js';
import { type CommonFlags, example, flagsOf, jsonOption } from '../options.js';
import { print, printable } from '../text.js';

export function addForgetCommand(program: Command): void {
  const command = addFlags(program.command('forget'), FORGET_OPTIONS)
    .summary('stop counting a file that a job keeps')
    .description('Record that a job is to stop counting a file that has left its inputs, and who says so and why.')
    .argument('<file>', "the file's name, as the job's runs show it")
    .addOption(jsonOption())
    .addHelpText('after', example("daybook forget inbox/orders/daily.csv --job daily --reason 'wrong amounts'"))
    .action((file: string) => forget(file, flagsOf(command)));
}

async function forget(file: string, flags: CommonFlags): Promise<void> {
  const { forgetFile } = await import('../../library/kept-files.js');
  const options = { ...optionsFrom(FORGET_OPTIONS, flags), home: flags.home };
  const forgotten = await forgetFile(file, options);
  print(flags, { forgotten }, () => [
    forgotten.map(({ name }) => `Forgot ${printable(name)}.`).join('\n'),
    `Once it has left the inputs, it no longer counts from the next run of ${printable(options.job)} on.`,
    `Seal: ${forgotten.at(-1)?.seal}`,
  ]);
}
