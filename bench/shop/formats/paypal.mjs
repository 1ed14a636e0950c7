import { isoTime, spellDate } from '../calendar.mjs';
import { csv, major, quoted } from './text.mjs';

const HEADER =
  'Date,Time,TimeZone,Name,Type,Status,Currency,Gross,Fee,Net,From Email Address,To Email Address,Transaction ID,' +
  'Reference Txn ID,Invoice Number,Custom Number,Balance,Subject,Note,Balance Impact';
const SHOP = 'shop@example.com';
const TYPES = { charge: 'Express Checkout Payment', refund: 'Payment Refund', payout: 'General Withdrawal' };

const grouped = (minor) => major(minor).replace(/\B(?=(\d{3})+\.)/g, ',');

function rowOf({ kind, id, at, gross, fee, balance, payer, invoice, note, charge }, profile) {
  const isCredit = gross > 0;
  return {
    Date: spellDate(at, profile.datePattern.replaceAll('-', '/')),
    Time: isoTime(at).slice(11),
    TimeZone: profile.zone.short,
    Name: payer?.name,
    Type: isCredit && !invoice ? 'General Payment' : TYPES[kind],
    Status: 'Completed',
    Currency: profile.currency,
    Gross: grouped(gross),
    Fee: grouped(-fee),
    Net: grouped(gross - fee),
    'From Email Address': isCredit ? payer.email : SHOP,
    'To Email Address': isCredit ? SHOP : payer?.email,
    'Transaction ID': id,
    'Reference Txn ID': charge?.id,
    'Invoice Number': invoice,
    Balance: grouped(balance),
    Note: note,
    'Balance Impact': isCredit ? 'Credit' : 'Debit',
  };
}

export function paypalActivity(rows, profile) {
  const listed = rows.map((row) => rowOf(row, profile));
  return `\uFEFF${csv(HEADER, listed, quoted)}`;
}
