import type { Command } from 'commander';
import type { ForgetOptions } from '../../library/kept-files.js';
import { type CommonFlags, example, flagsOf, jsonOption } from '../options.js';
import { print, printable } from '../text.js';

export function addForgetCommand(program: Command): void {
  const command = program
    .command('forget')
    .summary('stop counting a file that a job keeps')
    .description('Record that a job is to stop counting a file that has left its inputs, and who says so and why.')
    .argument('<file>', "the file's name, as the job's runs show it")
    .requiredOption('--job <name>', 'the job that keeps it')
    .requiredOption('--reason <text>', 'why it should no longer count')
    .option('--by <name>', 'who decides (default: DAYBOOK_USER, or the login name)')
    .addOption(jsonOption())
    .addHelpText('after', example("daybook forget inbox/orders-14.csv --job daily --reason 'wrong amounts'"))
    .action((file: string) => forget(file, flagsOf(command)));
}

async function forget(file: string, flags: CommonFlags & ForgetOptions): Promise<void> {
  const { forgetFile } = await import('../../library/kept-files.js');
  const { home, job, reason, by } = flags;
  const forgotten = await forgetFile(file, { home, job, reason, by });
  print(flags, { forgotten }, () => [
    forgotten.map(({ name }) => `Forgot ${printable(name)}.`).join('\n'),
    `Once it has left the inputs, it no longer counts from the next run of ${printable(job)} on.`,
    `Seal: ${forgotten.at(-1)?.seal}`,
  ]);
}
