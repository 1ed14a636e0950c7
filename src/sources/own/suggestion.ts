// What a file that no layout fits is likely to be, with a first layout for each answer. A person confirms it.
import { InputError } from '../../core/errors.js';
import type { Mapping } from '../../files/mapping/mapping.js';
import type { Table } from '../../files/read/model.js';
import { showsATrade } from '../banks/recognise.js';
import { findColumns } from '../banks/table/columns.js';
import { sampleLines } from '../banks/table/read.js';
import { draftLayout, looksLikeOrders, nameOf, wordsIn } from './draft.js';
import { headed } from './draft-columns.js';
import { STATUS, TYPE } from './draft-words.js';
import type { LayoutFile } from './layout-file.js';

export type FileKind = 'orders' | 'payments' | 'refunds' | 'bank lines';

export interface LayoutSuggestion {
  likely: FileKind;
  /** A draft lacks the fields for which no column suggests itself. */
  drafts: Record<FileKind, LayoutFile>;
  /** The column that the reader of statements takes for each field, where a layout names none. */
  bankColumns: Record<string, string>;
  /** The column that says what each row is, and the one that says how it ended. */
  types: WordColumn | null;
  statuses: WordColumn | null;
}

export interface WordColumn {
  column: string;
  words: string[];
}

const BLANKS = ['"COLUMN"', '{"value":"CODE"}'];

/** The draft that `inspect` prints, without its blanks. */
async function draftOf(table: Table, rows: 'orders' | 'refunds' | 'money'): Promise<LayoutFile> {
  const { parse } = await import('yaml');
  const text = await draftLayout(table, rows);
  // Times follow the run's zone, unless a person gives the file one of its own.
  const { timezone, ...draft } = parse(text, { schema: 'failsafe' }) as LayoutFile;
  const filled = Object.entries(draft.columns).filter(([, column]) => !BLANKS.includes(JSON.stringify(column)));
  return { ...draft, columns: Object.fromEntries(filled) };
}

async function bankColumnsOf(table: Table, mapping: Mapping | undefined): Promise<Record<string, string>> {
  try {
    const found = findColumns(table, await sampleLines(table), mapping);
    const { date, amount, debit, balance, currency, id, texts, payers } = found;
    const money = debit ? { credit: amount, debit } : { amount };
    const cells = Object.entries({ date, ...money, balance, currency, id, reference: texts[0], payer: payers[0] });
    return Object.fromEntries(cells.flatMap(([field, cell]) => (cell?.columns.length ? [[field, cell.name]] : [])));
  } catch (error) {
    if (error instanceof InputError) return {};
    throw error;
  }
}

async function wordColumn(table: Table, headings: RegExp[]): Promise<WordColumn | null> {
  const column = headed(table.columns, headings);
  const words = await wordsIn(table, column);
  return column && words.length > 0 ? { column: column.name, words } : null;
}

async function likelyKind(table: Table, payments: LayoutFile, hasBankColumns: boolean): Promise<FileKind> {
  const hasName = (pattern: RegExp): boolean => pattern.test(table.file.name);
  const hasHeading = (pattern: RegExp): boolean => headed(table.columns, [pattern]) !== undefined;
  if (hasName(/refund|erstatt|gutschrift/i) || hasHeading(/^refund(id|no|number)$/)) return 'refunds';
  if (hasName(/bank|statement|konto|umsatz|umsätze/i) && hasBankColumns) return 'bank lines';
  if (hasName(/payment|capture|zahlung/i)) return 'payments';
  if (hasName(/order|sales|invoice|bestell/i) || looksLikeOrders(table.columns)) return 'orders';
  const isProcessors = ['fee', 'batch', 'order'].some((field) => field in payments.columns);
  return hasBankColumns && !isProcessors && !showsATrade(await sampleLines(table)) ? 'bank lines' : 'payments';
}

/** `bankMapping` holds the columns of a statement that a person has chosen so far. */
export async function suggestLayout(table: Table, bankMapping: Mapping | undefined): Promise<LayoutSuggestion> {
  const payments = await draftOf(table, 'money');
  const { header, encoding, sheet, dateOrder, decimalMark } = payments;
  const reading = { encoding, sheet, dateOrder, decimalMark };
  const bankColumns = await bankColumnsOf(table, bankMapping);
  return {
    likely: await likelyKind(table, payments, 'date' in bankColumns),
    drafts: {
      payments,
      orders: await draftOf(table, 'orders'),
      refunds: await draftOf(table, 'refunds'),
      'bank lines': { name: nameOf(table), header, rows: 'bank lines', columns: {}, ...reading },
    },
    bankColumns,
    types: await wordColumn(table, TYPE),
    statuses: await wordColumn(table, STATUS),
  };
}
