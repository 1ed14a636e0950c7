import { Desk, type Papers } from './desk.js';
import { linkByAmount } from './linking/by-amount.js';
import { linkByCustomer } from './linking/by-customer.js';
import { linkByDecision } from './linking/by-decision.js';
import { linkByReference } from './linking/by-reference.js';
import type { Link, Payment, Suggestion } from './model.js';
import { refundLinks } from './refunds.js';
import { suggestions } from './suggestions.js';

export interface Matching {
  links: Link[];
  suggestions: Suggestion[];
  /** The unlinked payments that quote an order from before the first one in the files. */
  forEarlierOrders: Payment[];
}

/** Links payments to orders, by the strongest evidence first. A wrong link hides two problems, so the rest are suggested. */
export function matchPayments(papers: Papers): Matching {
  const credits = papers.payments.filter(({ amount }) => amount > 0n);
  const debits = papers.payments.filter(({ amount }) => amount < 0n);
  const desk = new Desk({ ...papers, payments: credits });
  linkByDecision(desk, papers.decisions);
  linkByReference(desk);
  linkByCustomer(desk);
  linkByAmount(desk);
  return {
    links: [...desk.links, ...refundLinks({ ...papers, payments: debits })],
    suggestions: suggestions(desk),
    forEarlierOrders: desk.unlinked().filter((payment) => desk.readingOf(payment).quotesEarlier),
  };
}

/** Only suggests. */
export const suggestOrders = (papers: Papers): Suggestion[] => suggestions(new Desk(papers));
