import type { Command } from 'commander';
import { LAG_OPTIONS, REDATE_OPTIONS } from '../../card/options.js';
import { addFlags, optionsFrom } from '../flags.js';
import { runAndPrint } from '../job.js';
import { addJobOptions, example, flagsOf, type JobFlags } from '../options.js';

export function addCardCommands(program: Command): void {
  const card = program
    .command('card')
    .summary('correct card transactions for late arrival and late posting')
    .description('Correct the two ways in which card feeds distort time.')
    .addHelpText('after', example('daybook demo card-lag', 'daybook demo card-redate'));

  const lag = card
    .command('lag')
    .summary('scale up the newest days, whose transactions have not all arrived')
    .description('Give each transaction a factor that scales its day up to the expected total.')
    .addHelpText('after', example('daybook card lag --input cards.csv --dataset skywalker --out lagged'))
    .action((_flags, command) => runLag(flagsOf(command)));
  addJobOptions(addFlags(lag, LAG_OPTIONS));

  const redate = card
    .command('redate')
    .summary('spread debits posted after a weekend or holiday back over those days')
    .description('Spread debits posted after a weekend or holiday back over those days, as credit cards show.')
    .addHelpText('after', example('daybook card redate --input cards.csv --dataset skywalker --out redated'))
    .action((_flags, command) => runRedate(flagsOf(command)));
  addJobOptions(addFlags(redate, REDATE_OPTIONS));
}

async function runLag(flags: JobFlags): Promise<void> {
  const own = optionsFrom(LAG_OPTIONS, flags);
  const { cardLag } = await import('../../library/card/index.js');
  await runAndPrint(flags, (options) => cardLag({ ...own, ...options }));
}

async function runRedate(flags: JobFlags): Promise<void> {
  const own = optionsFrom(REDATE_OPTIONS, flags);
  const { cardRedate } = await import('../../library/card/index.js');
  await runAndPrint(flags, (options) => cardRedate({ ...own, ...options }));
}
