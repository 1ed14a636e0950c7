import type { Command } from 'commander';
import type { ReadOptions } from '../../files/read/options.js';
import type { ReconcileSummary } from '../../reconcile/results/index.js';
import { addBreakOptions, applyFailOn, type BreakFlags } from '../break-options.js';
import { EXIT } from '../exit.js';
import { runAndPrint } from '../job.js';
import { addJobOptions, days, example, flagsOf, type JobFlags, pathsOption, repeatable } from '../options.js';
import {
  addMappingOptions,
  addReadingOptions,
  type MappingFlags,
  mappingsFrom,
  readOptionsFrom,
} from '../reading-options.js';

interface ReconcileFlags extends JobFlags, BreakFlags, ReadOptions, MappingFlags {
  orders?: string[];
  captures?: string[];
  refunds?: string[];
  input?: string[];
  bank?: string[];
  orderKey?: string[];
  bankWindow?: number;
  cutoff: string;
  timezone?: string;
}

export function addReconcileCommand(program: Command): void {
  const command = program
    .command('reconcile')
    .summary('reconcile orders, captures and refunds as of a cutoff')
    .description('Reconcile orders, captures and refunds as of a cutoff.\nA path is a file, a folder or a glob.')
    .addOption(pathsOption('--input', 'exports of Stripe, Adyen, PayPal or Shopify, as downloaded'))
    .addOption(pathsOption('--orders', 'what was ordered'))
    .addOption(pathsOption('--captures', 'what was paid'))
    .addOption(pathsOption('--refunds', 'what was paid back'))
    .addOption(pathsOption('--bank', 'bank statements, in which to look for the payouts'))
    .requiredOption('--cutoff <time>', 'count only what was known before this; 2026-02-01 closes January')
    .option('--timezone <zone>', 'the zone of the cutoff and the files, such as Europe/Berlin (default: UTC)')
    .addOption(
      repeatable('--order-key <key>', 'the metadata key or column that holds the order in an export; repeatable'),
    )
    .option('--bank-window <days>', 'the business days that a payout may take to arrive (default: 5)', days)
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
  addBreakOptions(addJobOptions(command));
  addMappingOptions(addReadingOptions(command));
}

async function runReconcile(flags: ReconcileFlags): Promise<void> {
  const { reconcile } = await import('../../library/reconcile/index.js');
  const { input, orders, captures, refunds, bank, cutoff, timezone, orderKey, bankWindow } = flags;
  const sources = { input, orders, captures, refunds, bank };
  const reading = { reading: readOptionsFrom(flags), mappings: mappingsFrom(flags) };
  const policy = { tolerance: flags.tolerance, graceDays: flags.graceDays };
  const report = await runAndPrint(flags, (options) =>
    reconcile({ ...options, ...reading, ...sources, ...policy, cutoff, timezone, orderKey, bankWindow }),
  );
  applyFailOn(report, flags.failOn);
  if ((report.summary as ReconcileSummary).noUsableOrders) process.exitCode = EXIT.checkFailed;
}
