// The fields that a layout file or a bank's mapping may name, for the reference.
import type { BankField } from './banks/table/mapping.js';
import type { MONEY_FIELDS, ORDER_FIELDS } from './own/layout-file.js';

const NOT_IN_RESULTS = 'It is used for matching, and reaches no result.';

export const MONEY_FIELD_MEANINGS: Record<(typeof MONEY_FIELDS)[number], string> = {
  date: 'When the money moved. It is required.',
  currency: 'The currency in which it moved. It is required.',
  gross: 'The amount before the fee. Either this or `net` is required.',
  net: 'The amount after the fee.',
  fee: 'What the row cost. If the file prints a cost as negative, write `{ minus: Fee }`.',
  id: 'The id of a payment, a refund or a payout. Without it, a row is known by its order, time and amount.',
  order: 'The order that the row belongs to.',
  payment: 'The payment that a refund or a dispute belongs to.',
  batch: 'The payout that settles the row. Each batch is expected at the bank, even if no row states the payout.',
  payoutDate: 'The day on which that payout is due.',
  payoutReference: 'What the bank quotes of that payout, if it does not quote the batch.',
  account: 'The merchant account, if each numbers its own batches.',
  buyerAmount: 'What the buyer paid, if the processor converted it.',
  buyerCurrency: 'The currency in which the buyer paid.',
  updated: 'When the row was written, if a later row with the same id replaces an earlier one.',
  type: "The file's own word for the kind of row. A test may use this name in place of the column's.",
  status: "The file's own word for the row's state. A test may use this name in place of the column's.",
  email: `The payer's e-mail address. ${NOT_IN_RESULTS}`,
  name: `The payer's name. ${NOT_IN_RESULTS}`,
  text: `A list of free texts that may quote the order. ${NOT_IN_RESULTS}`,
};

export const ORDER_FIELD_MEANINGS: Record<(typeof ORDER_FIELDS)[number], string> = {
  id: "The order's id. It is required.",
  date: 'When the order was placed. It is required.',
  currency: "The order's currency. It is required.",
  total: 'What was ordered. It is required. A row without a total is set aside as a further item of its order.',
  tax: "The sales tax within the total, which a month's journal splits out.",
  refunded: 'What the shop says that it has refunded. It is held against the refunds.',
  status: "The file's own word for the order's state. A test may use this name in place of the column's.",
  cancelled: 'When the order was cancelled. It owes nothing from then on.',
  updated: 'When the order was last changed, which tells the newer of two downloads.',
  paymentMethod: 'How the customer chose to pay.',
  paymentId: 'What the processor calls the order, if it does not use the id.',
  email: `The buyer's e-mail address. ${NOT_IN_RESULTS}`,
  name: `The buyer's name. ${NOT_IN_RESULTS}`,
};

export const BANK_FIELD_MEANINGS: Record<BankField, string> = {
  date: 'The day on which the line was booked.',
  amount: 'The amount, in major units.',
  amount_minor: 'The amount in minor units, in place of `amount`.',
  credit: 'The money in, where it has a column of its own.',
  debit: 'The money out, where it has a column of its own.',
  direction: 'The column that says whether a line is money in or money out.',
  credit_word: 'The value of that column that marks money in, as a constant: `credit_word:=Received`.',
  balance: 'The running balance.',
  fee: 'A fee that is charged beside the amount.',
  currency: "The line's currency.",
  account: 'The bank account.',
  reference: "The line's text.",
  payer: 'Who sent the money.',
  id: "The bank's own id for the line.",
  status: 'The column that says whether the line is booked or still pending.',
};
