import { DAY, HOUR, SECOND } from '../calendar.mjs';
import { spellReference } from './transfer-text.mjs';

const DISPUTE_FEE = 1500;
const STRIPE_PREFIXES = { charge: 'ch', refund: 'txn', dispute: 'du', payout: 'po' };

/** The id of a row, in the processor's own style. Shopify Payments gives one to payouts alone. */
export function cardId({ luck, profile }, kind) {
  const { processor } = profile.card;
  if (processor === 'stripe') return `${STRIPE_PREFIXES[kind] ?? 'txn'}_${luck.letters(24)}`;
  if (processor === 'adyen') return kind === 'payout' ? `TX${luck.digits(9)}XT` : luck.letters(16).toUpperCase();
  return kind === 'payout' ? luck.digits(12) : '';
}

export function cardRow(books, kind, at, gross, details = {}) {
  const row = { kind, at, gross, fee: 0, id: cardId(books, kind), ...details };
  books.card.push(row);
  return row;
}

export const feeOn = (amount, { points, fixed }) => fixed + Math.round((amount * points) / 10_000);

/** A planted fate must be one that a person can find, so its charge is never without any detail. */
function chooseClue({ luck, profile }, order) {
  const { clues } = profile.card;
  return luck.weighted(order.scenario ? { ...clues, amount_time: 0 } : clues);
}

function charge(books, order, at, amount) {
  const { luck, profile } = books;
  const clue = chooseClue(books, order);
  if (clue === 'payment_reference') order.paymentReference ||= `r${luck.letters(24)}`;
  const quoted = clue === 'description' ? spellReference(books, order) : '';
  const row = cardRow(books, 'charge', at, amount, { fee: feeOn(amount, profile.card.fee), order, clue, quoted });
  books.link(order, { source: profile.card.processor, id: row.id, at, amount, clue });
  if (clue.endsWith('amount_time')) {
    books.candidates.push({ order, at, amount, who: clue === 'amount_time' ? '' : order.customer.email });
  }
  return row;
}

/** A later row about a charge: a refund, a dispute, or the undoing of either. */
function follow(books, charged, kind, at, gross, details) {
  const row = cardRow(books, kind, at, gross, { charge: charged, ...details });
  if (kind === 'refund') {
    const source = books.profile.card.processor;
    books.link(charged.order, { source, id: row.id, kind, at, amount: -gross, clue: 'charge' });
  } else if (row.id) charged.order.keys.push(row.id);
  return row;
}

function refund(books, charged, at, amount) {
  charged.order.refunds.push({ at, amount });
  return follow(books, charged, 'refund', at, -amount);
}

/** What happens to an order that was paid at `at`. `part` is some of its total, and `later` is within a week. */
const FATES = {
  ordinary({ books, order, at, total, part }) {
    const { luck } = books;
    const charged = charge(books, order, at, total);
    if (luck.chance(0.04)) refund(books, charged, at + luck.delay(DAY, 25 * DAY), luck.pick([total, part]));
  },
  double_charge({ books, order, at, total }) {
    charge(books, order, at, total);
    charge(books, order, at + books.luck.delay(5 * SECOND, 150 * SECOND), total);
    return { problem: total };
  },
  charged_short({ books, order, at, total, part }) {
    charge(books, order, at, total - part);
    return { problem: part };
  },
  marked_paid_never_charged({ books, order, at, total }) {
    books.candidates.push({ order, at, amount: total, who: '' });
    return { problem: total };
  },
  cancelled_not_refunded({ books, order, at, later, total }) {
    charge(books, order, at, total);
    order.cancelledAt = later;
    return { problem: total };
  },
  refund_never_sent({ books, order, at, later, total, part }) {
    charge(books, order, at, total);
    order.refunds.push({ at: later, amount: part });
    return { problem: part };
  },
  refund_sent_twice({ books, order, at, later, total, part }) {
    const charged = charge(books, order, at, total);
    refund(books, charged, later, part);
    follow(books, charged, 'refund', later + 3 * HOUR, -part);
    return { problem: part };
  },
  failed_refund({ books, order, at, later, total }) {
    const charged = charge(books, order, at, total);
    follow(books, charged, 'refund_failure', later + 2 * DAY, total, { undoes: refund(books, charged, later, total) });
    return { problem: total };
  },
  dispute_lost({ books, order, at, later, total }) {
    follow(books, charge(books, order, at, total), 'dispute', later, -total, { fee: DISPUTE_FEE });
    return { problem: total };
  },
  dispute_won({ books, order, at, later, total }) {
    const charged = charge(books, order, at, total);
    const dispute = follow(books, charged, 'dispute', later, -total, { fee: DISPUTE_FEE });
    follow(books, charged, 'dispute_reversal', later + 6 * DAY, total, { undoes: dispute });
    return { oddity: total };
  },
  abandoned({ order, total }) {
    order.paidAt = Infinity;
    order.cancelledAt = order.at + HOUR;
    return { oddity: total };
  },
  cancelled_refunded({ books, order, at, later, total }) {
    refund(books, charge(books, order, at, total), later, total);
    order.cancelledAt = later;
    return { oddity: total };
  },
  charged_in_two_parts({ books, order, at, total, part }) {
    charge(books, order, at, total - part);
    charge(books, order, at + 70 * SECOND, part);
    return { oddity: total };
  },
};

export function payByCard(books, order) {
  const { luck } = books;
  const { total, scenario } = order;
  const at = order.at + luck.delay(3 * SECOND, 100 * SECOND);
  const later = at + luck.delay(DAY, 6 * DAY);
  order.paidAt = at;
  const part = luck.between(100, Math.floor(total / 3));
  const { problem, oddity } = FATES[scenario || 'ordinary']({ books, order, at, later, total, part }) ?? {};
  if (problem) books.problem(scenario, order.at, order.keys, problem);
  if (oddity) books.oddity(scenario, order.at, order.keys, oddity);
}
