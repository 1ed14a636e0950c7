import { businessDay, DAY, HOUR, JANUARY, MONTHS } from '../calendar.mjs';
import { sum } from '../luck.mjs';
import { PAYERS } from './customers.mjs';
import { transferText } from './transfer-text.mjs';

const CLUES = { bank_text: 80, bank_text_split: 6, bank_name_amount: 11, bank_typo: 3 };
const PAYER_SHARES = { buyer: 76, initial: 10, spouse: 9, stranger: 5 };

/** One credit, of which each order gets its share. */
function transfer(books, { at, shares, clue = 'bank_text', remark }) {
  const { luck } = books;
  const orders = shares.map(({ order }) => order);
  const [first] = orders;
  const amount = sum(shares, (share) => share.amount);
  const payer = first.customer.company && luck.chance(0.7) ? 'company' : luck.weighted(PAYER_SHARES);
  const id = books.bankLine({
    at,
    amount,
    kind: 'customer_transfer',
    pays: orders.map((order) => order.id),
    party: PAYERS[payer](luck, first.customer),
    text: transferText(books, { orders, amount, clue, remark }),
  });
  for (const share of shares) {
    share.order.paidAt = at + 15 * HOUR;
    books.link(share.order, { source: 'bank', id, at, amount: share.amount, clue });
  }

  if (clue.startsWith('bank_text')) return;
  // With no true reference, only the payer's name leads to the order, and only if the order is in the downloads.
  if (payer === 'stranger' || first.at < JANUARY) books.oddity('undecidable', at, first.keys, amount);
  else books.candidates.push({ order: first, at, amount, who: first.customer.name });
}

const whole = (order) => ({ order, amount: order.total });

/** What happens to an order whose customer is expected to pay on the day `at`. */
const FATES = {
  ordinary({ books, order, at }) {
    transfer(books, { at, shares: [whole(order)], clue: books.luck.weighted(CLUES) });
    const isAwaitedAtClose = Object.values(MONTHS).some(({ end }) => order.at < end && end <= at);
    if (isAwaitedAtClose) books.oddity('not_yet_due', order.at, order.keys, order.total);
  },
  transfer_never_paid: ({ order }) => ({ problem: order.total }),
  transfer_short({ books, order, at }) {
    const short = books.luck.pick([order.shipping || 500, 150, 600]);
    transfer(books, { at, shares: [{ order, amount: order.total - short }] });
    return { problem: short };
  },
  transfer_paid_twice({ books, order, at }) {
    transfer(books, { at, shares: [whole(order)] });
    transfer(books, { at: businessDay(books.profile, at, 2), shares: [whole(order)] });
    return { problem: order.total };
  },
  cancelled_unpaid({ order }) {
    order.cancelledAt = order.at + 10 * DAY;
    return { oddity: order.total };
  },
  two_instalments({ books, order, at }) {
    const { profile } = books;
    const [firstRemark, lastRemark] = profile.wording.instalments;
    const deposit = Math.floor(order.total / 2);
    const rest = { order, amount: order.total - deposit };
    transfer(books, { at, shares: [{ order, amount: deposit }], remark: firstRemark });
    transfer(books, { at: businessDay(profile, at, 2), shares: [rest], remark: lastRemark });
    return { oddity: order.total };
  },
  one_transfer_several_orders({ books, order }) {
    const orders = [order, ...order.paidWith];
    const at = businessDay(books.profile, Math.max(...orders.map((each) => each.at)), 1);
    transfer(books, { at, shares: orders.map(whole) });
    return { oddity: order.total };
  },
  paid_with_another: ({ order }) => ({ oddity: order.total }),
};

export function payByTransfer(books, order) {
  const { luck, profile } = books;
  const { scenario } = order;
  // A bank books by the day, so a credit on the day of the order seems to come before it.
  const at = businessDay(profile, order.at + luck.delay(0, 8 * DAY));
  const { problem, oddity } = FATES[scenario || 'ordinary']({ books, order, at }) ?? {};
  if (problem) books.problem(scenario, order.at, order.keys, problem);
  if (oddity) books.oddity(scenario, order.at, order.keys, oddity);
}
