import type { Command } from 'commander';
import { runsJob } from '../job-command.js';
import { example } from '../options.js';

export function addNormalizeCommand(program: Command): void {
  const command = program
    .command('normalize')
    .summary('split order events into orders, lines and rejects')
    .description(
      'Split JSON Lines order events into orders and lines, and keep each rejected record with its bytes.\n' +
        'A path is a file, a folder or a glob. With no input, it shows a small example.',
    )
    .addHelpText('after', example('daybook normalize --input events.jsonl --out normalized --format parquet'))
    .addHelpText('after', '\nInterrupted? Repeat the command; it resumes within the file.');
  runsJob(command, 'normalize');
}
