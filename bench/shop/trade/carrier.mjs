import { businessDay, DAY, MONTHS, midnight, spellDate } from '../calendar.mjs';

const FEE = 350;
const TUESDAY = 2;

/** The carrier collects cash at the door, and remits it on the first Tuesday that is three days after the order. */
export function payOnDelivery(books, order) {
  if (order.scenario) return books.problem(order.scenario, order.at, order.keys, order.total);
  let day = midnight(order.at) + 3 * DAY;
  while (new Date(day).getUTCDay() !== TUESDAY) day += DAY;
  const at = businessDay(books.profile, day);
  const id = `3SXMPL${books.luck.digits(10)}`;
  order.paidAt = at;
  books.parcels.push({ id, at, order, fee: FEE, advice: `RB${spellDate(at, 'YYMMDD')}` });
  books.link(order, { source: 'cod', id, at, amount: order.total, clue: 'order' });
  const isAwaitedAtClose = Object.values(MONTHS).some(({ end }) => order.at < end && end <= at);
  if (isAwaitedAtClose) books.oddity('not_yet_due', order.at, order.keys, order.total);
}

export function remitCash(books) {
  const advices = new Map();
  for (const { advice, at, order, fee } of books.parcels) {
    advices.set(advice, { at, amount: (advices.get(advice)?.amount ?? 0) + order.total - fee });
  }
  for (const [advice, credit] of advices) {
    const text = `Afdracht rembours ${advice}`;
    books.bankLine({ ...credit, party: 'Voorbeeld Pakket B.V.', text, kind: 'cod_payout', pays: [advice] });
  }
}
