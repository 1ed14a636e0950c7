// The results of PayPal's transaction search are read as the rows of its activity download.

import { typeOfCode } from '../paypal/event-codes.js';
import { ACTIVITY } from '../paypal/index.js';
import { type Cells, jsonOf, type PulledReport } from './report.js';

interface Amount {
  currency_code: string;
  value: string;
}

interface PayPalTransaction {
  transaction_info: {
    transaction_id: string;
    transaction_event_code: string;
    transaction_initiation_date: string;
    transaction_status: string;
    transaction_amount?: Amount;
    fee_amount?: Amount;
    paypal_reference_id?: string;
    invoice_id?: string;
    custom_field?: string;
    transaction_subject?: string;
    transaction_note?: string;
  };
  payer_info?: {
    email_address?: string;
    payer_name?: { full_name?: string; alternate_full_name?: string; given_name?: string; surname?: string };
  };
}

export interface SearchPage {
  transaction_details?: PayPalTransaction[];
  last_refreshed_datetime?: string;
  total_items: number;
  total_pages: number;
}

const STATUSES: Record<string, string> = {
  S: 'Completed',
  P: 'Pending',
  D: 'Denied',
  V: 'Reversed',
  F: 'Partially Refunded',
};

function cellsOf({ transaction_info: info, payer_info: payer }: PayPalTransaction): Cells {
  const name = payer?.payer_name ?? {};
  return {
    'Transaction ID': info.transaction_id,
    Time: info.transaction_initiation_date,
    Type: typeOfCode(info.transaction_event_code),
    Status: STATUSES[info.transaction_status] ?? info.transaction_status,
    Currency: info.transaction_amount?.currency_code,
    Gross: info.transaction_amount?.value,
    Fee: info.fee_amount?.value,
    'Reference Txn ID': info.paypal_reference_id,
    'Invoice Number': info.invoice_id,
    'Custom Number': info.custom_field,
    Subject: info.transaction_subject,
    Note: info.transaction_note,
    'From Email Address': payer?.email_address,
    Name: name.full_name ?? name.alternate_full_name ?? `${name.given_name ?? ''} ${name.surname ?? ''}`.trim(),
  };
}

// PayPal promises no running balance to a search that asks for the payer.
const { balance, ...fields } = ACTIVITY.fields;
const needs = ['Transaction ID', 'Time', 'Type', 'Status', 'Currency', 'Gross', 'Fee'];

export const PAYPAL_SEARCH: PulledReport = {
  layout: {
    ...ACTIVITY,
    title: "PayPal's transaction search",
    // Where a download has the same record in the same state, it decides.
    precedence: ACTIVITY.precedence + 1,
    needs,
    fields: { ...fields, postedAt: 'Time' },
  },
  lists: ['transactions'],
  columns: [
    ...needs,
    ...['Reference Txn ID', 'Invoice Number', 'Custom Number', 'Subject', 'Note', 'From Email Address', 'Name'],
  ],
  reader: () => (page) =>
    (jsonOf<SearchPage>(page).transaction_details ?? []).map((original) => ({ cells: cellsOf(original), original })),
};
