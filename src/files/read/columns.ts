import { InputError } from '../../core/errors.js';
import { groupedBy } from '../../core/groups.js';
import type { Words } from '../../core/phrases.js';
import { counted, listed, quoted } from '../../core/words.js';
import { isTolerant, isUntyped, type Table, type TableColumn } from './model.js';

/** What is left of a name without case, spacing and punctuation: `Order ID` and `order_id` give the same. */
export function nameKey(name: string): string {
  const letters = name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
  return letters || name.trim();
}

// A layout looks hundreds of names up in each file.
const columnsByKey = new WeakMap<readonly TableColumn[], Map<string, TableColumn[]>>();

function spelledLike(columns: readonly TableColumn[], name: string): TableColumn[] {
  const byKey = columnsByKey.get(columns) ?? groupedBy(columns, (column) => [nameKey(column.name)]);
  columnsByKey.set(columns, byKey);
  return byKey.get(nameKey(name)) ?? [];
}

/** The column of exactly this name, or else, where `loosely` holds, the one that differs only in spelling. */
export function findColumn(table: Table, name: string, loosely = isTolerant(table)): TableColumn | undefined {
  let matches = table.columns.filter((column) => column.name === name);
  if (matches.length === 0 && loosely) matches = spelledLike(table.columns, name);
  if (matches.length === 0 && loosely) return columnAt(table, name);
  if (matches.length <= 1) return matches[0];
  throw new InputError({
    code: 'repeated_column',
    at: { file: table.file.name, line: table.headerLine },
    problem: `${counted(matches.length, 'column')} could be ${quoted(name)}: ${listed(matches.map((match) => match.name))}`,
    remedy: 'Rename or remove all but one.',
  });
}

/** The column that `3`, `#3` or `column 3` stands for. */
function columnAt(table: Table, name: string): TableColumn | undefined {
  const position = /^(?:#|column ?)?([1-9]\d*)$/i.exec(name.trim())?.[1];
  return position && isUntyped(table) ? table.columns[Number(position) - 1] : undefined;
}

export const missingColumn = (
  table: Table,
  name: string,
  remedy: Words = 'Correct the header and run again.',
): InputError =>
  new InputError({
    code: 'missing_column',
    at: { file: table.file.name, line: table.headerLine },
    problem: `no ${quoted(name)} column; found ${listed(table.columns.map((column) => column.name))}`,
    // In a file without a header, the names that were found are a customer's row.
    problemWithoutCells: `no ${quoted(name)} column`,
    remedy: remedyForShape(table) ?? remedy,
    // A suggested mapping repeats some of those names.
    remedyWithoutCells:
      remedyForShape(table) ?? 'Correct the header, or give a mapping; "daybook inspect" shows what the file has.',
  });

/** Where the file's shape is at fault, no name or mapping would help. */
function remedyForShape(table: Table): string | undefined {
  if (!isTolerant(table)) return undefined;
  const names = table.columns.map(({ name }) => name);
  if (names.length === 1 && /[,;\t].*[,;\t]/.test(names[0] ?? '')) {
    return 'Each row is in one cell, as when a spreadsheet opens a CSV with the wrong separator. Give the original file.';
  }
  const isDate = (name: string): boolean => /^\s*\d{1,4}[-/.]\d\d?[-/.]\d{2,4}/.test(name);
  return names.some(isDate) ? 'This row looks like data. Add a header above it that names the columns.' : undefined;
}
