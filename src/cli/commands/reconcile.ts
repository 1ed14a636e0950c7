import type { Command } from 'commander';
import { RECONCILE_OPTIONS } from '../../reconcile/options.js';
import type { ReconcileSummary } from '../../reconcile/results/index.js';
import { applyFailOn, type FailOnFlags, failOnOption } from '../break-options.js';
import { EXIT } from '../exit.js';
import { addFlags, optionsFrom } from '../flags.js';
import { runAndPrint } from '../job.js';
import { addJobOptions, example, flagsOf, type JobFlags } from '../options.js';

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
    .addHelpText('after', '\nInterrupted? Repeat the command; finished steps are reused.')
    .action(() => runReconcile(flagsOf(command)));
  addJobOptions(addFlags(command, RECONCILE_OPTIONS).addOption(failOnOption('reconcile').helpGroup('Breaks:')));
}

async function runReconcile(flags: JobFlags & FailOnFlags): Promise<void> {
  const own = optionsFrom(RECONCILE_OPTIONS, flags);
  const { reconcile } = await import('../../library/reconcile/index.js');
  const report = await runAndPrint(flags, (options) => reconcile({ ...own, ...options }));
  applyFailOn(report, flags.failOn);
  if ((report.summary as ReconcileSummary).noUsableOrders) process.exitCode = EXIT.checkFailed;
}
