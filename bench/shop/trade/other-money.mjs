import { businessDay, DAY, during, spellDate } from '../calendar.mjs';
import { cardRow, feeOn } from './card.mjs';
import { fill, inventedName, inventedWord } from './customers.mjs';
import { PAYPAL_FEE, paypalRow } from './paypal.mjs';

/** Shopify Payments charges only for orders, so there the stray money comes through PayPal. */
function strayCharge(books, at) {
  const { luck, profile } = books;
  const amount = luck.between(900, 2400) * 10 + 3;
  const payer = { name: inventedName(luck), email: `${luck.letters(9).toLowerCase()}@example.com` };
  const { id } =
    profile.card.processor === 'shopify_payments'
      ? paypalRow(books, 'charge', at, amount, { fee: feeOn(amount, PAYPAL_FEE), payer })
      : cardRow(books, 'charge', at, amount, { fee: feeOn(amount, profile.card.fee) });
  books.problem('charge_without_order', at, [id], amount);
}

/** A month's money that belongs to no order. Its texts hold the numbers of orders that are paid by transfer. */
export function addOtherMoney(books, month) {
  const { luck, profile } = books;
  const { wording } = profile;
  const someTime = () => month.start + luck.delay(2 * DAY, 20 * DAY);
  const transfers = during(books.orders, month).filter(({ method }) => method === 'transfer');

  function line(template, amount, kind, party = fill(wording.company, { word: inventedWord(luck, 3) })) {
    const at = businessDay(profile, someTime());
    const { number } = luck.pick(transfers);
    const text = fill(template, { number, year: spellDate(at, 'YYYY'), date: spellDate(at, profile.datePattern) });
    return { at, amount, id: books.bankLine({ at, amount, party, text, kind }) };
  }

  strayCharge(books, someTime());
  cardRow(books, 'fee', someTime(), -luck.between(900, 2900));

  const unknown = line(wording.stranger, luck.between(900, 4000) * 10 + 7, 'unknown', inventedName(luck));
  books.problem('unknown_bank_credit', unknown.at, [unknown.id], unknown.amount);
  for (const text of wording.otherCredits) {
    const { at, id, amount } = line(text, luck.between(50, 9000) * 10 + 9, 'unrelated', 'Example Treasury');
    books.oddity('unrelated_credit', at, [id], amount);
  }
  for (const text of [wording.supplier, wording.supplier, ...wording.otherDebits]) {
    line(text, -luck.between(2000, 250_000), 'unrelated');
  }
}
