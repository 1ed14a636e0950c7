import { groupedBy } from '../../../core/groups.js';
import { remembering } from '../../../core/remembering.js';
import { DAY, MINUTE, type Timed } from './model.js';

/** When a payment may come: from `before` seconds before its order to `after` seconds after it. */
export interface Window {
  before: number;
  after: number;
}

/** At the checkout. Some shops make the order only once it is paid, and some exports drop the seconds. */
export const AT_ONCE: Window = { before: 2 * MINUTE, after: 30 * MINUTE };

/** Long enough for a transfer or a payment link. A processor's clock may be in another zone than the shop's. */
const LATER: Window = { before: DAY / 2, after: 45 * DAY };
/** A bank's day is certain, and money does not come before its order. */
export const laterFor = ({ isDay }: Timed): Window => (isDay ? { ...LATER, before: 0 } : LATER);

/** The first and the last time at which an order can have been placed, for the payment to lie in the window. */
export const orderTimes = ({ at, isDay }: Timed, { before, after }: Window): [from: number, to: number] => [
  at - after,
  at + before + (isDay ? DAY : 0),
];

export function isWithin(payment: Timed, order: Timed, window: Window): boolean {
  const [from, to] = orderTimes(payment, window);
  return order.at >= from && order.at <= to;
}

/** Things in the order of their times. However many there are, those of a period are found at once. */
export class Timeline<Item extends Timed> {
  readonly items: readonly Item[];

  constructor(items: Item[]) {
    this.items = items.sort((one, other) => one.at - other.at);
  }

  /** The place of the first item in the period, and the place after the last. */
  placesIn([from, to]: readonly [number, number]): [start: number, end: number] {
    return [this.#countBefore(from), this.#countBefore(to + 1)];
  }

  countAround(at: number, reach: number): number {
    const [start, end] = this.placesIn([at - reach, at + reach]);
    return end - start;
  }

  /** The items of a period, but no more than `limit` on either side of a time. */
  nearest(period: readonly [number, number], at: number, limit: number): Item[] {
    const [start, end] = this.placesIn(period);
    const middle = Math.min(Math.max(this.#countBefore(at + 1), start), end);
    return this.items.slice(Math.max(start, middle - limit), Math.min(end, middle + limit));
  }

  #countBefore(time: number): number {
    let [low, high] = [0, this.items.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.items[middle] as Item).at < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export interface Timelines<Item extends Timed> {
  get(key: string): Timeline<Item> | undefined;
}

/** A timeline for each key. Most are never asked for, so each is made when it is. */
export function timelinesOf<Item extends Timed>(
  items: Iterable<Item>,
  keysOf: (item: Item) => string[],
): Timelines<Item> {
  const groups = groupedBy(items, keysOf);
  const timelineOf = remembering((group: Item[]) => new Timeline(group));
  return {
    get(key) {
      const group = groups.get(key);
      return group && timelineOf(group);
    },
  };
}
