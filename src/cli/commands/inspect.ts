import type { Command } from 'commander';
import { plural } from '../../core/words.js';
import type { Inspection } from '../../library/inspect.js';
import { INSPECT_OPTIONS } from '../../library/inspect-options.js';
import { EXIT } from '../exit.js';
import { addFlags, optionsFrom } from '../flags.js';
import { interruptible } from '../interrupt.js';
import { type CommonFlags, example, flagsOf, jsonOption } from '../options.js';
import { count, print, printable, printableLines, style, table } from '../text.js';

const MAX_CELL_WIDTH = 40;
const MAX_COLUMNS_SHOWN = 12;

export function addInspectCommand(program: Command): void {
  const command = program
    .command('inspect')
    .summary('show how a file would be read')
    .description('Show how a file would be read: its dialect, its layout and its first rows. Nothing is run or stored.')
    .argument('<file>', 'a CSV, XLSX, JSONL or Parquet file, or a bank statement')
    .addHelpText('after', example('daybook inspect till.csv --as captures --mapping till.yaml'))
    .action((file: string) => runInspect(file, flagsOf(command)));
  addFlags(command, INSPECT_OPTIONS).addOption(jsonOption());
}

async function runInspect(file: string, flags: CommonFlags): Promise<void> {
  const { inspect } = await import('../../library/inspect.js');
  const options = optionsFrom(INSPECT_OPTIONS, flags);
  const found = await interruptible((signal) => inspect(file, { ...options, signal }));
  if (found.draft !== undefined) return print(flags, found, () => [printableLines(found.draft ?? '').trimEnd()]);
  print(flags, found, () => [facts(found), firstRows(found), ...remarks(found)]);
  if (found.problem === null) return;
  console.error(`\nerror: ${printableLines(found.problem)}`);
  process.exitCode = EXIT.badInput;
}

const UNKNOWN_LAYOUT =
  'no feed or export that daybook knows; --draft starts a layout file, --as suggests a mapping, and --as bank reads it as a statement';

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
