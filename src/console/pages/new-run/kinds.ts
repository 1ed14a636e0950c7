// What a person can say that a file is, and the columns that are then asked for.
import { type LayoutFile, subjectOf } from '../../../sources/own/layout-file.js';
import type { FileKind } from '../../../sources/own/suggestion.js';

interface Kind {
  label: string;
  /** Ends the sentence "It looks like…". */
  noun: string;
  /** Each field's label. */
  fields: Record<string, string>;
  /** The fields of which one must have a column. The first is named if none has. */
  required: string[][];
}

const MONEY = {
  date: 'Date',
  gross: 'Amount before fees',
  fee: 'Fee',
  net: 'Amount after fees',
  order: 'Order number',
};
const OF_PAYOUT = { batch: 'Payout', payoutDate: 'Date of the payout' };
const OF_CUSTOMER = { email: "Customer's email", name: "Customer's name" };
const MONEY_NEEDS = [['date'], ['gross', 'net'], ['currency']];

export const KINDS: Record<FileKind, Kind> = {
  orders: {
    label: 'Orders',
    noun: 'orders',
    fields: {
      ...{ id: 'Order number', date: 'Date', total: 'Total', refunded: 'Amount refunded' },
      ...{ cancelled: 'Date of cancelling', paymentMethod: 'Payment method', ...OF_CUSTOMER },
    },
    required: [['id'], ['date'], ['total'], ['currency']],
  },
  payments: {
    label: "Payments, or a processor's report",
    noun: 'payments',
    fields: { id: 'Payment ID', ...MONEY, ...OF_PAYOUT, ...OF_CUSTOMER, text: 'Description' },
    required: MONEY_NEEDS,
  },
  refunds: {
    label: 'Refunds',
    noun: 'refunds',
    fields: { id: 'Refund ID', ...MONEY, payment: 'The payment that it refunds', ...OF_PAYOUT },
    required: MONEY_NEEDS,
  },
  'bank lines': {
    label: 'Bank statement',
    noun: 'a bank statement',
    fields: {
      ...{ date: 'Date', amount: 'Amount', credit: 'Or money in', debit: 'And money out', balance: 'Balance' },
      ...{ reference: 'Description', payer: 'Payer or payee', id: "The bank's ID" },
    },
    // The reader of statements finds what it can by itself.
    required: [],
  },
};

export const isKind = (text: string): text is FileKind => Object.hasOwn(KINDS, text);

export function kindOf(layout: LayoutFile): FileKind {
  const subject = subjectOf(layout);
  if (subject !== 'money') return subject;
  return layout.rows === 'refunds' ? 'refunds' : 'payments';
}

/** The labels of the fields that a layout still needs. */
export function missingFrom(layout: LayoutFile): string[] {
  const { fields, required } = KINDS[kindOf(layout)];
  const lacking = required.filter((choices) => !choices.some((field) => field in layout.columns));
  return lacking.map(([field = '']) => fields[field] ?? 'Currency');
}
