import { type Command, Option } from 'commander';
import type { ReadOptions } from '../../files/read/options.js';
import type { Inspection, InspectOptions } from '../../library/inspect.js';
import { EXIT } from '../exit.js';
import { interruptible } from '../interrupt.js';
import { type CommonFlags, example, flagsOf, jsonOption, positiveInteger } from '../options.js';
import { addReadingOptions, mappingFrom, mappingOption, readOptionsFrom } from '../reading-options.js';
import { count, plural, print, printable, printableLines, style, table } from '../text.js';

const MAX_CELL_WIDTH = 40;
const MAX_COLUMNS_SHOWN = 12;

interface InspectFlags extends CommonFlags, ReadOptions, Pick<InspectOptions, 'as' | 'rows' | 'timezone'> {
  mapping?: string[];
}

export function addInspectCommand(program: Command): void {
  const command = program
    .command('inspect')
    .summary('show how a file would be read')
    .description('Show how a file would be read: its dialect, its layout and its first rows. Nothing is run or stored.')
    .argument('<file>', 'a CSV, XLSX, JSONL or Parquet file')
    .addOption(new Option('--as <feed>', 'read it as this feed').choices(['orders', 'captures', 'refunds']))
    .option('--timezone <zone>', 'read it as a run in this zone would (default: UTC)')
    .option('--rows <count>', 'how many rows to show (default: 10)', positiveInteger)
    .addOption(jsonOption())
    .addOption(mappingOption('--mapping', 'a file'))
    .addHelpText('after', example('daybook inspect till.csv --as captures --mapping till.yaml'))
    .action((file: string) => runInspect(file, flagsOf(command)));
  addReadingOptions(command);
}

async function runInspect(file: string, flags: InspectFlags): Promise<void> {
  const { inspect } = await import('../../library/inspect.js');
  const options = {
    as: flags.as,
    rows: flags.rows,
    timezone: flags.timezone,
    reading: readOptionsFrom(flags),
    mapping: flags.mapping && mappingFrom('--mapping', flags.mapping),
  };
  const found = await interruptible((signal) => inspect(file, { ...options, signal }));
  print(flags, found, () => [facts(found), firstRows(found), ...remarks(found)]);
  if (found.problem === null) return;
  // Here the mapping's flag has no feed in its name.
  console.error(
    `\nerror: ${printableLines(found.problem.replace(/--(orders|captures|refunds)-mapping/g, '--mapping'))}`,
  );
  process.exitCode = EXIT.badInput;
}

const UNKNOWN_LAYOUT = 'no feed or export that daybook knows; --as suggests a mapping, and a statement goes in --bank';

function facts({ how, layout, columns, fields, records, problem }: Inspection): string {
  const renamed = Object.entries(fields).filter(([field, column]) => field !== column);
  const unknown = problem === null ? UNKNOWN_LAYOUT : 'see below';
  const lines = [
    ['Format', how],
    ['Layout', layout ?? unknown],
    ['Records', count(records)],
    ['Columns', columns.join(', ')],
    ...renamed.map(([field, column], index) => [index === 0 ? 'Fields' : '', `${field} ← ${column}`]),
  ];
  return lines.map(([label = '', text = '']) => style('bold', label.padEnd(9)) + printable(text)).join('\n');
}

function firstRows({ header, rows }: Inspection): string {
  if (rows.length === 0) return '';
  const clipped = (cell: string | null): string =>
    cell !== null && cell.length > MAX_CELL_WIDTH ? `${cell.slice(0, MAX_CELL_WIDTH - 1)}…` : (cell ?? '');
  const narrowed = (cells: (string | null)[]): string[] => cells.slice(0, MAX_COLUMNS_SHOWN).map(clipped);
  const hidden = header.length - MAX_COLUMNS_SHOWN;
  const more = hidden > 0 ? `\n… and ${plural(hidden, 'more column')}, which --json shows` : '';
  return table(narrowed(header), rows.map(narrowed)) + more;
}

const remarks = ({ unreadable, notices }: Inspection): string[] =>
  [
    ...unreadable.map(
      ({ column, cells, example, line, expected }) =>
        `${plural(cells, 'cell')} in "${column}" cannot be read, such as "${example}" on line ${line}; expected ${expected}`,
    ),
    ...notices,
  ].map((remark) => style('yellow', `Note: ${printable(remark)}.`));
