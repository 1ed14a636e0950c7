import type { Command } from 'commander';
import { runsJob } from '../job-command.js';
import { example } from '../options.js';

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
    .addHelpText('after', example('daybook card lag --input cards.csv --dataset skywalker --out lagged'));
  runsJob(lag, 'card-lag');

  const redate = card
    .command('redate')
    .summary('spread debits posted after a weekend or holiday back over those days')
    .description('Spread debits posted after a weekend or holiday back over those days, as credit cards show.')
    .addHelpText('after', example('daybook card redate --input cards.csv --dataset skywalker --out redated'));
  runsJob(redate, 'card-redate');
}
