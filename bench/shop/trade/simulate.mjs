import { byTime, MONTHS } from '../calendar.mjs';
import { luckOf } from '../luck.mjs';
import { Books } from './books.mjs';
import { payByCard } from './card.mjs';
import { payOnDelivery, remitCash } from './carrier.mjs';
import { placeOrders } from './orders.mjs';
import { addOtherMoney } from './other-money.mjs';
import { net, payOutCards, payOutPaypal } from './payouts.mjs';
import { payByPaypal } from './paypal.mjs';
import { plantScenarios } from './scenarios.mjs';
import { payByTransfer } from './transfers.mjs';
import { markUndecidable } from './undecidable.mjs';

const PAY = { card: payByCard, paypal: payByPaypal, transfer: payByTransfer, cod: payOnDelivery };
const FIRST_BANK_BALANCE = 2_500_000;

/** Sorts rows by time, and gives each the balance after it. */
function runBalance(rows, opening, amountOf) {
  let balance = opening;
  for (const row of rows.sort(byTime)) {
    balance += amountOf(row);
    row.balance = balance;
  }
}

/** Plays a shop's trade from mid-December to the end of February, or to the `end` that `trade` gives. */
export function simulate(profile, seed, count, trade) {
  const books = new Books(profile, luckOf(seed), trade);
  placeOrders(books, count);
  plantScenarios(books, count);
  for (const order of books.orders) PAY[order.method](books, order);
  for (const month of Object.values(MONTHS)) addOtherMoney(books, month);
  payOutCards(books);
  payOutPaypal(books);
  remitCash(books);
  markUndecidable(books);

  runBalance(books.card, 0, net);
  runBalance(books.paypal, 0, net);
  runBalance(books.bank, FIRST_BANK_BALANCE, ({ amount }) => amount);
  books.parcels.sort(byTime);
  return books;
}
