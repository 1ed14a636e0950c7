import type { Command } from 'commander';
import { NORMALIZE_OPTIONS } from '../../normalize/options.js';
import { applyFailOn, type FailOnFlags, failOnOption } from '../break-options.js';
import { addFlags, optionsFrom } from '../flags.js';
import { runAndPrint } from '../job.js';
import { addJobOptions, example, flagsOf, type JobFlags } from '../options.js';

export function addNormalizeCommand(program: Command): void {
  const command = program
    .command('normalize')
    .summary('split order events into orders, lines and rejects')
    .description(
      'Split JSON Lines order events into orders and lines, and keep each rejected record with its bytes.\n' +
        'A path is a file, a folder or a glob. With no input, it shows a small example.',
    )
    .addHelpText('after', example('daybook normalize --input events.jsonl --out normalized --format parquet'))
    .addHelpText('after', '\nInterrupted? Repeat the command; it resumes within the file.')
    .action(() => runNormalize(flagsOf(command)));
  addJobOptions(addFlags(command, NORMALIZE_OPTIONS).addOption(failOnOption('normalize')));
}

async function runNormalize(flags: JobFlags & FailOnFlags): Promise<void> {
  const own = optionsFrom(NORMALIZE_OPTIONS, flags);
  const { normalize } = await import('../../library/normalize/index.js');
  const report = own.input
    ? await runAndPrint(flags, (options) => normalize({ ...own, ...options }))
    : await (await import('../normalize-example.js')).showExample(flags, own);
  applyFailOn(report, flags.failOn);
}
