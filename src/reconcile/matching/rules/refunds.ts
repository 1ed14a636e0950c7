// Links the bank's debits that return a customer's money. Most debits are wages and suppliers' invoices, whose numbers
// may well be an order's too. So a number alone is never enough.
import { sumOf } from '../../../core/sums.js';
import { isAlike, likenessOf } from './customers.js';
import { Desk, type Papers } from './desk.js';
import { type Link, type Order, only, type Payment } from './model.js';
import { piecesOf } from './texts/pieces.js';
import type { Quote } from './texts/quotes.js';
import { REFUND_WORDS } from './texts/vocabulary.js';

const receivedFor = ({ paid, shopRecords }: Order): bigint => paid + sumOf(shopRecords.map(({ amount }) => amount));

/** Why a debit that quotes an order is that order's refund, if it is. */
function evidenceFor(debit: Payment, { order, plainness }: Quote): string | undefined {
  const [sent, received] = [-debit.amount, receivedFor(order)];
  // A feed of refunds may list the same transfer.
  if (sent > received || order.isPaidInOwnLayout) return undefined;
  if (isAlike(likenessOf(debit, order))) return 'it went to the customer';
  const speaksOfRefund = piecesOf(debit.text).some(({ hash }) => REFUND_WORDS.has(hash));
  const isAllOrTheExcess = sent === received || sent === received - order.total;
  return speaksOfRefund && (plainness === 'marked' || isAllOrTheExcess) ? 'it speaks of a refund' : undefined;
}

function byReference(desk: Desk, debit: Payment): Link | undefined {
  const quote = only(desk.quotesOf(debit).filter(({ plainness }) => plainness !== 'doubtful'));
  const evidence = quote && evidenceFor(debit, quote);
  if (!quote || !evidence) return undefined;
  const reasons = ["the transfer's text has the order's number", evidence];
  return { payment: debit, order: quote.order, amount: debit.amount, method: 'reference', reasons };
}

function byDecision(desk: Desk, debit: Payment, orderId: string): Link | undefined {
  const order = desk.orders.find(({ id, currency }) => id === orderId && currency === debit.currency);
  return (
    order && { payment: debit, order, amount: debit.amount, method: 'decision', reasons: ['a person linked them'] }
  );
}

/** The papers' payments are the debits, and their orders have been given all the money that came in. */
export function refundLinks(papers: Papers): Link[] {
  if (papers.payments.length === 0) return [];
  const desk = new Desk(papers);
  const decided = new Map(papers.decisions.links.map(({ payment, orders }) => [payment, orders[0]?.order]));
  return desk.unlinked().flatMap((debit) => {
    const orderId = decided.get(debit.id);
    return (orderId === undefined ? byReference(desk, debit) : byDecision(desk, debit, orderId)) ?? [];
  });
}
