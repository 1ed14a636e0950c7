// A layout of the user's own, as they write it. It is plain JSON, and a run stores it among its settings.
import type { ColumnRef, Condition } from '../../files/mapping/mapping.js';
import type { DateOrder, DecimalMark } from '../../files/read/options.js';
import type { Kind } from '../layouts/layout.js';

/** What a layout may call the rows of a processor's report, and the kind of each. */
export const MONEY_ROWS = {
  payments: 'capture',
  refunds: 'refund',
  fees: 'fee',
  disputes: 'dispute',
  'lost disputes': 'dispute',
  'won disputes': 'dispute_reversal',
  payouts: 'payout',
  'returned payouts': 'payout_reversal',
  reserves: 'reserve',
  transfers: 'transfer',
  adjustments: 'adjustment',
} as const satisfies Record<string, Kind>;

export type MoneyRows = keyof typeof MONEY_ROWS;
export type Rows = MoneyRows | 'orders' | 'bank lines' | 'ignored';

export const ALL_ROWS = ['orders', ...Object.keys(MONEY_ROWS), 'bank lines', 'ignored'] as readonly Rows[];

/** The rows whose money leaves the balance. */
export const OUTGOING_ROWS: readonly Rows[] = ['refunds', 'fees', 'disputes', 'lost disputes', 'payouts'];

export const MONEY_FIELDS = [
  ...['id', 'date', 'currency', 'gross', 'fee', 'net', 'order', 'payment', 'type', 'status'],
  ...['batch', 'payoutDate', 'payoutReference', 'account', 'buyerAmount', 'buyerCurrency', 'updated'],
  ...['email', 'name', 'text'],
] as const;

export const ORDER_FIELDS = [
  ...['id', 'date', 'currency', 'total', 'tax', 'refunded', 'status', 'cancelled', 'updated'],
  ...['paymentMethod', 'paymentId', 'email', 'name'],
] as const;

export const AMOUNT_FIELDS: readonly string[] = ['gross', 'fee', 'net', 'buyerAmount', 'total', 'tax', 'refunded'];

export const MONEY_STATES = ['completed', 'pending', 'failed', 'cancelled'] as const;
export const ORDER_STATES = ['awaiting payment', 'cancelled', 'abandoned'] as const;
export type StateName = (typeof MONEY_STATES)[number] | (typeof ORDER_STATES)[number];

export const SIGNS = { positive: '+', negative: '-', zero: '0' } as const;

/** An amount that is the sum of some columns, less others. */
export interface Sum {
  plus?: ColumnRef[];
  minus?: ColumnRef[];
}

/** Where each field is. `text` may be a list. A rule takes a field of the layout away with `none`. */
export type Columns = Record<string, ColumnRef | ColumnRef[] | Sum>;

/** Tests that must all hold, by the column that each tests. `*` stands for any text. */
export type Conditions = Record<string, Condition>;

export interface RowRule {
  are: Rows;
  when?: Conditions;
  sign?: keyof typeof SIGNS;
  columns?: Columns;
}

export interface LayoutFile {
  /** Who makes the file. Layouts with the same name describe files of one source. */
  name: string;
  /** The columns by which a file is recognised. Default: all that the layout uses. */
  header?: string[];
  /** What all rows are, or rules of which the first that fits a row decides. */
  rows: Rows | RowRule[];
  columns: Columns;
  states?: Partial<Record<StateName, Conditions>>;
  /** The sign that the file gives to money that goes out. */
  outgoing?: 'negative' | 'positive';
  /** Round amounts that have more decimals than their currency. Default: they are unreadable. */
  round?: boolean;
  /** Amounts are whole numbers of minor units, such as cents. */
  minorUnits?: boolean;
  /** Words by which shops name it as a payment method. Default: its name. */
  inShop?: string[];
  /** Words by which the bank names it as the sender of a payout. Default: its name. */
  atBank?: string[];
  encoding?: string;
  timezone?: string;
  dateOrder?: DateOrder;
  decimalMark?: DecimalMark;
  sheet?: string;
}

export const rulesOf = ({ rows }: LayoutFile): RowRule[] => (typeof rows === 'string' ? [{ are: rows }] : rows);

/** A file lists orders, or bank lines, or what a processor did with money. */
export function subjectOf(file: LayoutFile): 'orders' | 'bank lines' | 'money' {
  const are = rulesOf(file).find((rule) => rule.are !== 'ignored')?.are;
  return are === 'orders' || are === 'bank lines' ? are : 'money';
}

/** A rule's columns over the layout's, without those that it takes away. */
export function columnsOf(file: LayoutFile, rule: RowRule): Columns {
  const isKept = (field: string): boolean => rule.columns?.[field] !== 'none';
  return Object.fromEntries(Object.entries({ ...file.columns, ...rule.columns }).filter(([field]) => isKept(field)));
}

export const isSum = (value: Columns[string]): value is Sum =>
  typeof value === 'object' && ('plus' in value || 'minus' in value);

/** The id under which result tables show a source: "Checkout.com" is `checkout_com`. */
export const processorOf = (name: string): string =>
  (
    name
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).join('_');
