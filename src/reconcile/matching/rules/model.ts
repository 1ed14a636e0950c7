import type { MatchDecisions } from '../../rules/match-decisions.js';
// What the rules of matching work on. Times here are whole seconds since 1970, in UTC. Texts and names are hashed: see
// sources/hashed-text.ts.

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The `gateway` of a customer's transfer. */
export const BANK = 'bank';

/** Who paid, or who ordered. */
export interface Person {
  email: string | null;
  name: string | null;
}

export interface Timed {
  at: number;
  /** Only the day is known, and `at` is its start. */
  isDay: boolean;
}

/** Money that has no order yet. It came in, or it is a debit at the bank and has a negative amount. */
export interface Payment extends Person, Timed {
  /** A capture's id, or a bank line's. */
  id: string;
  /** Its processor, or `BANK`. A capture in daybook's own layout has none. */
  gateway: string | null;
  currency: string;
  amount: bigint;
  text: string | null;
}

/** A shop's own record of a payment, which no gateway's row is paired with yet. */
export interface ShopRecord extends Timed {
  gateway: string;
  amount: bigint;
}

export interface Order extends Person, Timed {
  id: string;
  /** What the customer knows it by. */
  number: string;
  /** The ways of writing its number and its id, hashed like a text. Only an order that some text may quote has them. */
  spellings: string[];
  currency: string;
  /** What was ordered, also if the order was cancelled later. */
  total: bigint;
  /** What has come in for it, apart from the `shopRecords`. */
  paid: bigint;
  shopRecords: ShopRecord[];
  isCancelled: boolean;
  /** Some of `paid` is from daybook's own layout, which may list a transfer that the bank's statement has too. */
  isPaidInOwnLayout: boolean;
  /** How the customer chose to pay, in the shop's words and in lower case. */
  method: string | null;
  /** The processor that those words name, if daybook knows one. */
  processor: string | null;
}

/** Orders whose numbers differ only in their last digits, such as WC-2026/0001 and WC-2026/0002. */
export interface Series {
  /** What comes before those digits, hashed like a text. */
  stem: string | null;
  first: number;
  last: number;
}

/** How a link was made, from the strongest way to the weakest. */
const METHODS = ['decision', 'reference', 'customer', 'amount_and_time'] as const;
export type Method = (typeof METHODS)[number];

/** Some or all of a payment, and the order that it is for. */
export interface Share {
  order: Order;
  amount: bigint;
}

export interface Link extends Share {
  payment: Payment;
  method: Method;
  reasons: string[];
}

export interface Suggestion {
  payment: Payment;
  order: Order;
  /** From 1, the likeliest first. */
  rank: number;
  reasons: string[];
  /** The order's lack of this money is the same matter as the payment, and no break of its own. */
  coversOrder: boolean;
}

export type { MatchDecisions };

export const NO_DECISIONS: MatchDecisions = { links: [], rejections: [] };

/** The one item of a list, or nothing if there are none or several. */
export const only = <Item>(items: readonly Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

/** Where a payment is from. Its break has the same `source`. */
export const sourceOf = ({ gateway }: Payment): 'bank' | 'capture' => (gateway === BANK ? 'bank' : 'capture');
