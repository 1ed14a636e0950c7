import { during, EARLY_END, END, FEBRUARY, isoDate, isoTime, JANUARY, MONTHS, OPENED } from './calendar.mjs';
import { csv } from './formats/text.mjs';
import { sum } from './luck.mjs';

function notes(list, { currency }) {
  const rows = list.map(({ kind, at, keys, amount }) => ({
    kind,
    month: at < FEBRUARY ? 'jan' : 'feb',
    keys: keys.join('|'),
    amount_minor: amount,
    currency,
  }));
  return csv('kind,month,keys,amount_minor,currency', rows);
}

function payments({ payments, profile }) {
  const rows = payments.map(({ order, at, amount, ...rest }) => ({
    order_id: order.id,
    order_name: order.name,
    at: isoTime(at),
    currency: profile.currency,
    amount_minor: amount,
    ...rest,
  }));
  return csv('source,id,kind,order_id,order_name,at,currency,amount_minor,clue', rows);
}

function bankLines({ bank }) {
  const rows = during(bank, { start: JANUARY, end: END }).map(({ id, at, amount, kind, pays }) => ({
    id,
    date: isoDate(at),
    amount_minor: amount,
    kind,
    pays: pays.join('|'),
  }));
  return csv('id,date,amount_minor,kind,pays', rows);
}

/** What January's close waits for because one file ends early. */
function waitingForLateFile(books) {
  const source = books.profile.endsEarly;
  return during(books[source], { start: EARLY_END, end: FEBRUARY }).flatMap((row) => {
    const keys = row.pays ?? (row.order ?? row.charge?.order)?.keys ?? [];
    const oddity = { kind: `${source}_file_late`, at: row.at, keys, amount: Math.abs(row.amount ?? row.gross) };
    return keys.length > 0 ? [oddity] : [];
  });
}

function totals({ card, paypal, profile }) {
  const ofAccount = (rows, month) => ({
    fees_minor: sum(during(rows, month), ({ kind, gross, fee }) => (kind === 'fee' ? -gross : fee)),
    closing_balance_minor: during(rows, { start: OPENED, end: month.end }).at(-1).balance,
  });
  const months = Object.entries(MONTHS).map(([name, month]) => [
    name,
    { [profile.card.processor]: ofAccount(card, month), paypal: ofAccount(paypal, month) },
  ]);
  return `${JSON.stringify(Object.fromEntries(months), null, 2)}\n`;
}

/** The files that say what really happened, by name. */
export const truthFiles = (books) => ({
  'payments.csv': payments(books),
  'bank.csv': bankLines(books),
  'problems.csv': notes(books.problems, books.profile),
  'benign.csv': notes([...books.benign, ...waitingForLateFile(books)], books.profile),
  'totals.json': totals(books),
});
