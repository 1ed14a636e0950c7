import { sumOf } from '../../../core/sums.js';
import { hashOf } from '../../../sources/hashed-text.js';
import { customerKeys, isAlike, likenessOf } from './customers.js';
import {
  BANK,
  DAY,
  type Link,
  type MatchDecisions,
  type Method,
  type Order,
  type Payment,
  type Series,
  type Share,
  type ShopRecord,
  type Timed,
} from './model.js';
import { canBeRecordOf, methodFit } from './payment-methods.js';
import { reasonsFor } from './reasons.js';
import { Numbering, serialOf, slipsOf } from './texts/numbering.js';
import { type Quote, type Reading, readTexts } from './texts/quotes.js';
import { Timeline, type Timelines, timelinesOf } from './timeline.js';

export interface Papers {
  payments: Payment[];
  /** Those that lack money, that a text may quote, or that have some payment's amount. */
  orders: Order[];
  series: Series[];
  decisions: MatchDecisions;
}

/** Money that an order waits for: what it lacks, or a payment that only the shop has listed so far. */
export interface Due extends Timed {
  order: Order;
  amount: bigint;
  record?: ShopRecord;
}

export const moneyKey = (currency: string, amount: bigint): string => `${currency}${amount}`;

/** An amount is common where more than this many other orders, and more than one in twenty, have it. */
const COMMON_FROM_ORDERS = 2;
const COMMON_FROM_ONE_IN = 20;
const COMMON_REACH = 3 * DAY;

const isWaiting = ({ total, paid, shopRecords }: Order): boolean => paid < total || shopRecords.length > 0;

const byTimeAndId = (one: Payment | Order, other: Payment | Order): number =>
  one.at - other.at || (one.id < other.id ? -1 : Number(one.id > other.id));

/**
 * The payments and orders that are being matched, and the links made so far. Both are sorted, so that nothing depends
 * on the order in which they were read. A link changes what its order has been paid.
 */
export class Desk {
  readonly orders: readonly Order[];
  readonly links: Link[] = [];
  readonly #unlinked: Set<Payment>;
  readonly #readings: Map<Payment, Reading>;
  readonly #rejected: Set<string>;
  #byTotal: Timelines<Order> | undefined;
  #byCustomer: Timelines<Order> | undefined;
  #waiting: readonly Order[];
  #byTime: Timeline<Order> | undefined;

  constructor({ payments, orders, series, decisions }: Papers) {
    this.orders = orders.toSorted(byTimeAndId);
    this.#waiting = this.orders;
    this.#unlinked = new Set(payments.toSorted(byTimeAndId));
    this.#readings = readTexts(payments, new Numbering(this.orders, series));
    this.#rejected = new Set(decisions.rejections.map(({ payment, order }) => `${payment}\n${order}`));
  }

  unlinked(): Payment[] {
    return [...this.#unlinked];
  }

  /** Takes a payment off the desk without linking it. */
  putAside(payment: Payment): void {
    this.#unlinked.delete(payment);
  }

  link(payment: Payment, shares: readonly Share[], method: Method, otherReasons: readonly string[] = []): void {
    this.#unlinked.delete(payment);
    for (const { order, amount } of shares) {
      const found = method === 'decision' ? [] : this.reasonsFor(payment, order, amount);
      this.links.push({ payment, order, amount, method, reasons: [...found, ...otherReasons] });
      const records = order.shopRecords.filter((record) => canBeRecordOf(payment.gateway, record));
      const paired = records.find((record) => record.amount === amount) ?? records[0];
      order.shopRecords = order.shopRecords.filter((record) => record !== paired);
      order.paid += amount;
    }
  }

  reasonsFor(payment: Payment, order: Order, amount = payment.amount): string[] {
    const quote = this.readingOf(payment).quotes.find((each) => each.order === order);
    return reasonsFor(payment, order, { quote, amount, due: dueOn(order, payment) });
  }

  readingOf(payment: Payment): Reading {
    return this.#readings.get(payment) as Reading;
  }

  /** The quotes of the orders that the payment can be for. */
  quotesOf(payment: Payment): Quote[] {
    const existed = (order: Order): boolean => order.at < payment.at + (payment.isDay ? 2 : 1) * DAY;
    return this.readingOf(payment).quotes.filter(({ order }) => this.allows(payment, order) && existed(order));
  }

  allows(payment: Payment, order: Order): boolean {
    const isRejected = this.#rejected.size > 0 && this.#rejected.has(`${payment.id}\n${order.id}`);
    return payment.currency === order.currency && !isRejected;
  }

  /** Whether the payment can be this money, by its currency and its way of paying. */
  canSettle(payment: Payment, { order, record }: Due): boolean {
    const fits = record ? canBeRecordOf(payment.gateway, record) : methodFit(payment, order) !== 'other';
    return fits && this.allows(payment, order);
  }

  /** Whether the payment's text says that it is for another order than this one. A person's slip does not count. */
  pointsElsewhere(payment: Payment, order: Order): boolean {
    const { quotes, unknown, quotesEarlier } = this.readingOf(payment);
    if (quotes.some((quote) => quote.order === order && quote.plainness !== 'doubtful')) return false;
    const others = quotes.filter((quote) => quote.order !== order && quote.plainness !== 'doubtful');
    if (quotesEarlier || others.some((quote) => isAlike(likenessOf(payment, quote.order)))) return true;
    const marked = others.filter(({ plainness }) => plainness === 'marked');
    const numbers = [...unknown, ...marked.map((quote) => hashOf(serialOf(quote.order)))];
    if (numbers.length === 0 || payment.gateway !== BANK) return numbers.length > 0;
    return !slipsOf(serialOf(order)).some((slip) => numbers.includes(hashOf(slip)));
  }

  /** What the orders wait for, as things stand, as far as it is the amount of one of these payments. */
  duesFor(payments: Iterable<Payment>): Due[] {
    const amounts = new Set(Array.from(payments, ({ amount }) => amount));
    this.#waiting = this.#waiting.filter(isWaiting);
    const dues: Due[] = [];
    for (const order of this.#waiting) {
      let amount = order.total - order.paid;
      for (const record of order.shopRecords) {
        amount -= record.amount;
        if (amounts.has(record.amount))
          dues.push({ order, amount: record.amount, at: record.at, isDay: record.isDay, record });
      }
      if (amounts.has(amount)) dues.push({ order, amount, at: order.at, isDay: order.isDay });
    }
    return dues;
  }

  /** The orders, paid or not, under their `customerKeys`. */
  ordersByCustomer(): Timelines<Order> {
    this.#byCustomer ??= timelinesOf(this.orders, customerKeys);
    return this.#byCustomer;
  }

  /** The orders with this total, paid or not. */
  ordersOf(currency: string, total: bigint): Timeline<Order> {
    this.#byTotal ??= timelinesOf(this.orders, (order) => [moneyKey(order.currency, order.total)]);
    return this.#byTotal.get(moneyKey(currency, total)) ?? new Timeline([]);
  }

  /** Whether so many orders around this one have its total that an equal amount says little, as in a sale. */
  hasCommonTotal({ currency, total, at }: Order): boolean {
    const others = this.ordersOf(currency, total).countAround(at, COMMON_REACH) - 1;
    this.#byTime ??= new Timeline([...this.orders]);
    return others > COMMON_FROM_ORDERS && others * COMMON_FROM_ONE_IN > this.#byTime.countAround(at, COMMON_REACH);
  }
}

/** What an order lacks, if the shop's records that can be this payment are not counted. */
export function dueOn({ total, paid, shopRecords }: Order, { gateway }: Payment): bigint {
  if (shopRecords.length === 0) return total - paid;
  const others = shopRecords.filter((record) => !canBeRecordOf(gateway, record));
  return total - paid - sumOf(others.map(({ amount }) => amount));
}

/** Whether the payment is exactly what the order lacks, or exactly one of the shop's records. */
export const fitsExactly = (payment: Payment, order: Order): boolean =>
  dueOn(order, payment) === payment.amount ||
  order.shopRecords.some((record) => record.amount === payment.amount && canBeRecordOf(payment.gateway, record));
