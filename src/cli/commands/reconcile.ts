import type { Command } from 'commander';
import { runsJob } from '../job-command.js';
import { example } from '../options.js';

export function addReconcileCommand(program: Command): void {
  const command = program
    .command('reconcile')
    .summary('reconcile orders, captures and refunds as of a cutoff')
    .description('Reconcile orders, captures and refunds as of a cutoff.\nA path is a file, a folder or a glob.')
    .addHelpText(
      'after',
      example(
        'daybook reconcile --input downloads/ --bank bank.csv --cutoff 2026-02-01 --out january',
        'daybook reconcile --orders orders/ --captures captures/ --refunds refunds/ \\',
        '  --cutoff 2026-02-01 --out january',
      ),
    )
    .addHelpText('after', '\nInterrupted? Repeat the command; finished steps are reused.');
  runsJob(command, 'reconcile', 'Breaks:');
}
