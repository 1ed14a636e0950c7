// The CSV files of a closed month, and the accounts of its journal.
import type { Role } from '../books/postings.js';
import { IN_TRANSIT_TITLES } from '../books/words.js';
import { CURRENCY, ORDER_NUMBER, type TableDescription } from '../core/descriptions.js';
import { BREAKS_TABLE } from '../reconcile/descriptions/breaks.js';
import { CAUSES_IN_WORDS } from './rules/balances.js';

export const ACCOUNT_MEANINGS: Record<Role, string> = {
  bank: 'It stands for a bank account.',
  clearing: "It holds a processor's balance.",
  in_transit: 'It holds the payouts that have left a processor and are not at the bank.',
  receivable: 'It holds what customers owe.',
  other_payments: 'It takes the payments that no report or statement shows, such as gift cards.',
  processor_other: "It takes a processor's other rows, such as reserves and transfers.",
  bank_other: 'It takes the bank lines that have nothing to do with sales, for your accountant to place.',
  owed_to_customers: 'It holds what customers are owed.',
  sales_tax: 'It takes the tax that orders state.',
  unmatched: 'It holds the money that no order or payout explains yet.',
  opening: 'It takes the other side of the opening balances.',
  carried_in: 'It takes the money for orders and payouts from before the books began.',
  exchange: 'It takes both sides of money that was changed into another currency.',
  sales: 'It takes the sales.',
  refunds: 'It takes refunds and cancellations.',
  fees: 'It takes what processors charge.',
  disputes: 'It takes what processors take back in disputes.',
  write_offs: 'It stands for the account that an acceptance names.',
};

const { id, kind, standing, age_days, amount_minor, assignee, note, accepted_by, accepted_reason, account, why } =
  BREAKS_TABLE.columns;

const ENTRY = {
  entry: "The entry's number, such as `J202601-007`.",
  entry_line: "The line's number within its entry.",
  date: 'The day on which it is booked.',
};
const ACCOUNT = "The account's name.";
const SIGNED = 'The amount. A debit is positive, and a credit is negative.';
const EVENT = 'What happened, such as `order`, `payment`, `refund`, `fee` or `payout`.';
const RECORD = "The record, written like a break's id, such as `order:1001`.";
const ROW = { file: "The file that has the record's row.", line: 'The line of that row.' };
const BELONGS_TO = 'The day on which it happened.';
const CAUSE = 'The `cause` in `corrections.csv`, if this is a correction.';
const ORDER = {
  order_number: ORDER_NUMBER,
  order_id: "The order's id.",
  ordered_on: 'The day on which it was placed.',
};
const ITS_BREAK = { kind: "The kind of the order's break, if it has one.", standing: "That break's standing." };

const inTransitLabels = Object.entries(IN_TRANSIT_TITLES).map(([label, title]) => [label, `${title}.`]);

export const CLOSE_FILES: Record<string, TableDescription> = {
  'balances.csv': {
    about: "It has a row for each processor and currency, for this month alone. The month's corrections are in it too.",
    columns: {
      account: 'The processor.',
      currency: CURRENCY,
      opening_minor: "What the processor held at the month's start.",
      sales_minor: 'The payments before fees, less those that were reversed.',
      refunds_minor: 'The refunds, less those that were reversed.',
      fees_minor: 'All fees, with those of disputes and payouts.',
      disputes_minor: 'What disputes took, less what came back.',
      other_minor: 'Reserves, transfers, conversions and purchases, and any correction of the opening balance.',
      paid_out_minor: 'The payouts that left, less those that came back.',
      closing_minor:
        "What it held at the month's end: opening, sales and other, less refunds, fees, disputes and what was paid out.",
    },
  },
  'in_transit.csv': {
    about: 'It has a row for each payout that has left a processor and is not, or not wholly, at the bank.',
    columns: {
      processor: 'The processor.',
      payout_id: "The payout's id.",
      due_on: 'The day on which it was due at the bank.',
      status: { holds: 'Why it is in transit.', labels: Object.fromEntries(inTransitLabels) },
      currency: CURRENCY,
      in_transit_minor: 'The part of it that is not at the bank.',
    },
  },
  'bank.csv': {
    about:
      "It leads from each bank account's opening balance to its closing one, and holds that against the statement.",
    columns: {
      account: 'The bank account, if the statement names it.',
      currency: CURRENCY,
      part: {
        holds: 'What the row is.',
        labels: {
          opening: "It is the balance at the month's start.",
          movement: 'It totals the lines that were for one thing.',
          closing: "It is the balance in the books at the month's end.",
          stated: 'It is the balance that the statement states.',
          difference: 'It is the balance in the books, less the stated one.',
          change: 'It is the change in the month, where the opening balance is not known.',
        },
      },
      item: 'The same in words.',
      lines: 'How many bank lines the row totals.',
      amount_minor: 'The amount. Money out is negative.',
    },
  },
  'receivables.csv': {
    about: "It has a row for each order that still owed money at the month's end.",
    columns: {
      ...ORDER,
      age_days: "The days from then to the month's last day.",
      ...ITS_BREAK,
      currency: CURRENCY,
      amount_minor: 'What the customer owes.',
      days_0_to_30_minor: 'The same, if the order is up to 30 days old.',
      days_31_to_60_minor: 'The same, if it is 31 to 60 days old.',
      days_61_to_90_minor: 'The same, if it is 61 to 90 days old.',
      days_over_90_minor: 'The same, if it is older.',
    },
  },
  'owed.csv': {
    about: 'It has a row for each order that was paid too much, was cancelled, or has a refund that was not sent.',
    columns: { ...ORDER, ...ITS_BREAK, currency: CURRENCY, amount_minor: 'What the customer is owed.' },
  },
  'foreign_sales.csv': {
    about: "It has a row for each payment that a processor settled in another currency than its order's.",
    columns: {
      paid_on: 'The day of the payment.',
      order_number: ORDER_NUMBER,
      processor: 'The processor.',
      record: RECORD,
      currency: "The order's currency.",
      amount_minor: 'The payment in that currency.',
      settled_currency: 'The currency in which the processor settled it.',
      settled_minor: "What it was settled for, before the processor's fee.",
      cause: CAUSE,
    },
  },
  'breaks.csv': {
    about: "It has a row for each break at the month's end. The open ones come first.",
    columns: {
      ...{ id, order_number: ORDER_NUMBER, kind, standing, since: 'The day on which the break began.', age_days },
      ...{ currency: CURRENCY, amount_minor, assignee, note, accepted_by, accepted_reason, account, why },
    },
  },
  'decisions.csv': {
    about: 'It has a row for each decision since the last close.',
    columns: {
      decision: "The decision's number in the log.",
      decided_on: 'The day on which it was made.',
      decided_by: 'Who made it.',
      kind: 'What kind of decision it is, such as `accept`, `match` or `undo`.',
      id: 'What it is about, such as a break or a file.',
      order_number: ORDER_NUMBER,
      verdict: 'What was decided, in words.',
      currency: CURRENCY,
      amount_minor: "The break's amount, if it still stood at the month's end.",
      reason: 'The reason that was given.',
      undone_by: 'The number of the decision that took it back.',
      seal: "The decision's seal.",
    },
  },
  'corrections.csv': {
    about: 'It has a row for each posting by which later files or decisions changed a closed month.',
    columns: {
      belongs_to: BELONGS_TO,
      event: EVENT,
      record: RECORD,
      order_number: ORDER_NUMBER,
      cause: { holds: 'Why the closed month did not have it.', labels: CAUSES_IN_WORDS },
      detail: 'The same in a sentence.',
      role: 'The [key of its account](options.md#accounts).',
      party: 'The processor, the bank account or the label that narrows that key.',
      currency: CURRENCY,
      amount_minor: SIGNED,
      ...ROW,
    },
  },
  'accounts.csv': {
    about: 'It has a row for each account of the journal and each currency. A debit balance is positive.',
    columns: {
      account: ACCOUNT,
      key: 'The [key](options.md#accounts) under which you can give it another name.',
      currency: CURRENCY,
      opening_minor:
        'The balance that is brought forward. Only the accounts of the bank, processors, customers and unmatched money have one.',
      debits_minor: "The month's debits.",
      credits_minor: "The month's credits.",
      closing_minor: 'The opening balance and the debits, less the credits.',
    },
  },
  'journal.csv': {
    about: 'It has a row for each line of the journal, which has an entry for each day, kind of event and currency.',
    columns: {
      ...ENTRY,
      description: 'What the entry is for.',
      account: ACCOUNT,
      currency: CURRENCY,
      debit: 'The amount in major units, if it is a debit.',
      credit: 'The amount in major units, if it is a credit.',
      amount_minor: SIGNED,
      records: 'How many records the line totals.',
    },
  },
  'postings.csv': {
    about:
      'It lists the records behind the journal. The rows with one `entry` and `entry_line` add up to that line of the journal.',
    columns: {
      ...ENTRY,
      account: ACCOUNT,
      currency: CURRENCY,
      amount_minor: SIGNED,
      event: EVENT,
      record: RECORD,
      order_number: ORDER_NUMBER,
      ...ROW,
      belongs_to: BELONGS_TO,
      cause: CAUSE,
    },
  },
};
