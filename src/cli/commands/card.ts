import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  ADJUSTMENT_TYPES,
  LAG_DATASETS,
  REDATE_DATASETS,
  SOURCE_COUNTRIES,
  TRANSACTION_TYPES,
} from '../../card/rules/settings.js';
import type { ReadOptions } from '../../files/read/options.js';
import type { CardLagOptions, CardRedateOptions } from '../../library/card/index.js';
import { runAndPrint } from '../job.js';
import { addJobOptions, example, flagsOf, type JobFlags, pathsOption, repeatable } from '../options.js';
import { addReadingOptions, readOptionsFrom } from '../reading-options.js';

type CardFlags<Options> = JobFlags & ReadOptions & Omit<Options, keyof JobFlags> & { group?: string[] };
type LagFlags = CardFlags<CardLagOptions>;
type RedateFlags = CardFlags<CardRedateOptions> & { sourceCountry?: CardRedateOptions['sourceCountries'] };

/** `Number` alone would take an empty word for 0, and `0x54` for 84. */
function decimalNumber(text: string): number {
  if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number.');
}

export function addCardCommands(program: Command): void {
  const card = program
    .command('card')
    .summary('correct card transactions for late arrival and late posting')
    .description('Correct the two ways in which card feeds distort time.')
    .addHelpText('after', example('daybook demo card-lag', 'daybook demo card-redate'));
  for (const command of [lagCommand(card), redateCommand(card)]) addReadingOptions(addJobOptions(command));
}

function cardCommand(card: Command, name: string, datasets: readonly string[], usual: string): Command {
  return card
    .command(name)
    .addOption(pathsOption('--input', 'the transactions: a file, a folder or a glob').makeOptionMandatory())
    .addOption(
      new Option('--dataset <name>', `a built-in profile (default: ${usual}, without --profile)`).choices(datasets),
    )
    .option('--profile <file>', 'a JSON file that names your columns');
}

function lagCommand(card: Command): Command {
  const command = cardCommand(card, 'lag', LAG_DATASETS, 'yoda')
    .summary('scale up the newest days, whose transactions have not all arrived')
    .description('Give each transaction a factor that scales its day up to the expected total.')
    .option('--threshold <days>', 'how far back the sample starts, 63 to 126 (default: 84)', decimalNumber)
    .addOption(
      new Option('--transaction-type <type>', 'the rows to adjust (default: debit)').choices(TRANSACTION_TYPES),
    )
    .addOption(repeatable('--group <column>', 'give each value its own curve; repeatable (default: the segment)'))
    .option('--max-adjustment <factor>', 'the greatest factor (default: 5)', decimalNumber)
    .option('--central', "take each factor from the input's own column")
    .addOption(pathsOption('--panel', 'learn only from the users in these files'))
    .addHelpText('after', example('daybook card lag --input cards.csv --dataset skywalker --out lagged'));
  return command.action(() => runLag(flagsOf(command)));
}

function redateCommand(card: Command): Command {
  const countries = SOURCE_COUNTRIES.join(' or ');
  const command = cardCommand(card, 'redate', REDATE_DATASETS, 'skywalker')
    .summary('spread debits posted after a weekend or holiday back over those days')
    .description('Spread debits posted after a weekend or holiday back over those days, as credit cards show.')
    .option('--date-column <column>', "the dates to correct (default: the profile's)")
    .option('--amount-column <column>', "the amounts to weigh by (default: the profile's)")
    .addOption(repeatable('--group <column>', 'spread each value on its own; repeatable'))
    .addOption(new Option('--adjustment-type <type>', 'what to weigh by (default: revenue)').choices(ADJUSTMENT_TYPES))
    .option('--calendar <file>', 'your own closed days, as day and fill_day')
    .option('--no-correct-jan-24', 'for skywalker: skip the correction of 2024-01-23')
    .addOption(repeatable('--source-country <country>', `for mando: ${countries}; repeatable (default: both)`))
    .addHelpText('after', example('daybook card redate --input cards.csv --dataset skywalker --out redated'));
  return command.action(() => runRedate(flagsOf(command)));
}

async function runLag(flags: LagFlags): Promise<void> {
  const { cardLag } = await import('../../library/card/index.js');
  const own = { ...flags, groups: flags.group, reading: readOptionsFrom(flags) };
  await runAndPrint(flags, (options) => cardLag({ ...own, ...options }));
}

async function runRedate(flags: RedateFlags): Promise<void> {
  const { cardRedate } = await import('../../library/card/index.js');
  const own = { ...flags, groups: flags.group, sourceCountries: flags.sourceCountry, reading: readOptionsFrom(flags) };
  await runAndPrint(flags, (options) => cardRedate({ ...own, ...options }));
}
