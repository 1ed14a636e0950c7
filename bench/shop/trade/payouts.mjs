import { businessDay, byTime, DAY, during, HOUR, JANUARY, MONTHS, OPENED } from '../calendar.mjs';
import { sum } from '../luck.mjs';
import { cardRow } from './card.mjs';
import { paypalRow } from './paypal.mjs';

const FATES = ['payout_short', 'payouts_merged', 'merged_into_last', 'payout_missing', 'payout_credited_twice'];
const PAYPAL_FLOAT = 25_000;
const FIRST_BATCH = 212;

export const net = ({ gross, fee }) => gross - fee;

/** One batch for each business day. A batch that would pay nothing stays open for another day. */
function closeBatches(books) {
  const { profile } = books;
  const rows = books.card.toSorted(byTime);
  const dueOf = (row) => businessDay(profile, row.at, profile.card.daysToPayout);
  const batches = [];
  let open = [];
  for (const [index, row] of rows.entries()) {
    open.push(row);
    const due = dueOf(row);
    const next = rows[index + 1];
    if (next && (dueOf(next) === due || sum(open, net) <= 0)) continue;
    const amount = sum(open, net);
    const payout = cardRow(books, 'payout', due + 3 * HOUR, -amount);
    const at = businessDay(profile, due, profile.card.daysInTransit);
    const batch = { id: payout.id, number: FIRST_BATCH + batches.length, due, at, amount, openedAt: open[0].at };
    for (const member of [...open, payout]) member.batch = batch;
    batches.push(batch);
    open = [];
  }
  return batches;
}

/** Adyen quotes its batch on the statement. The others give a number that is in none of their files. */
function statementText({ luck, profile }, batch) {
  if (profile.card.processor === 'adyen') return `${batch.id} batch ${batch.number}, TheehuisECOM`;
  return `${profile.card.payer.split(' ')[0].toUpperCase()} TRANSFER ST-${luck.letters(10).toUpperCase()}`;
}

function credit(books, batch, next) {
  const { luck, profile } = books;
  const { fate = '' } = batch;
  if (fate === 'merged_into_last') return;
  const paid = fate === 'payouts_merged' ? [batch, next] : [batch];
  const { at } = paid.at(-1);
  const due = sum(paid, ({ amount }) => amount);
  const short = fate === 'payout_short' ? Math.min(luck.between(300, 2500), due - 1) : 0;
  const pays = paid.map(({ id }) => id);
  const text = paid.map((each) => statementText(books, each)).join(' ');
  const line = { at, amount: due - short, party: profile.card.payer, text, pays };

  const keys = profile.card.processor === 'adyen' ? [...pays, ...paid.map(({ number }) => String(number))] : [...pays];
  const copies = { payout_missing: 0, payout_credited_twice: 2 }[fate] ?? 1;
  for (let copy = 0; copy < copies; copy++) {
    keys.push(books.bankLine({ ...line, kind: `${profile.card.processor}_payout` }));
  }
  if (fate === 'payouts_merged') books.oddity(fate, at, keys, due);
  else if (fate) books.problem(fate, at, keys, short || due);
  if (batch.openedAt < JANUARY) books.oddity('belongs_to_december', at, keys, due);
}

export function payOutCards(books) {
  const batches = closeBatches(books);
  for (const { start } of Object.values(MONTHS)) {
    const middle = during(batches, { start: start + 7 * DAY, end: start + 21 * DAY });
    const first = books.luck.between(0, middle.length - FATES.length);
    for (const [index, fate] of FATES.entries()) middle[first + index].fate = fate;
  }
  for (const [index, batch] of batches.entries()) credit(books, batch, batches[index + 1]);
}

/** Somebody withdraws a round sum every six days. */
export function payOutPaypal(books) {
  for (let at = OPENED + 4 * DAY + 11 * HOUR; at < books.end; at += 6 * DAY) {
    const spare = sum(during(books.paypal, { start: OPENED, end: at }), net) - PAYPAL_FLOAT;
    const amount = spare - (spare % 5000);
    if (amount <= 0) continue;
    const { id } = paypalRow(books, 'payout', at, -amount);
    const arrival = businessDay(books.profile, at, 1);
    const text = `PAYPAL TRANSFER ${books.luck.digits(13)}`;
    const line = books.bankLine({ at: arrival, amount, party: 'PayPal', text, kind: 'paypal_payout', pays: [id] });
    if (at < JANUARY) books.oddity('belongs_to_december', arrival, [id, line], amount);
  }
}
