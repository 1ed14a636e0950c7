import type { DayNumber } from '../../../../core/days.js';
import { invariant } from '../../../../core/errors.js';
import { groupedBy } from '../../../../core/groups.js';

export interface Payout {
  number: number;
  processor: string;
  currency: string;
  /** Negative if the processor draws on the bank account. */
  amount: bigint;
  sentOn: DayNumber;
  dueOn: DayNumber;
  /** Its window: from the business day before it was sent, to the day by which it is expected. */
  earliest: DayNumber;
  expectedBy: DayNumber;
  hasFailed: boolean;
  /** Its window has passed, and the statements cover it. */
  isOverdue: boolean;
}

/** A bank line that could have to do with a payout. */
export interface Line {
  id: string;
  account: string | null;
  day: DayNumber;
  currency: string;
  amount: bigint;
  isReversal: boolean;
  /** The payouts whose id or reference is in its text. */
  quoted: Payout[];
  /** The processors that it names, or that its sender is known to be. */
  processors: string[];
  /** A hash of the words that say whom it is from. Null if it has none. */
  sender: string | null;
}

export const MATCH_METHODS = ['reference', 'amount', 'sum', 'nearest'] as const;

/** Payouts and lines that belong together. In the last two kinds, that is only possible. */
export interface Match {
  by: (typeof MATCH_METHODS)[number] | 'ambiguous' | 'outside_window';
  payouts: Payout[];
  lines: Line[];
}

export const abs = (amount: bigint): bigint => (amount < 0n ? -amount : amount);

export const total = (items: readonly { amount: bigint }[]): bigint =>
  items.reduce((sum, { amount }) => sum + amount, 0n);

export const goSameWay = (one: bigint, other: bigint): boolean => one > 0n === other > 0n;

export const moneyKey = ({ currency, amount }: Pick<Line, 'currency' | 'amount'>): string => `${currency} ${amount}`;

export const isInWindow = (payout: Payout, { day }: Line): boolean =>
  payout.earliest <= day && day <= payout.expectedBy;

/** The matches made so far. Payouts are kept in the order of their due days, and lines in that of their days. */
export class Matching {
  readonly payouts: readonly Payout[];
  readonly lines: readonly Line[];
  readonly matches: Match[] = [];
  readonly #matchOf = new Map<Payout | Line, Match>();

  constructor(payouts: readonly Payout[], lines: readonly Line[]) {
    this.payouts = payouts;
    this.lines = lines;
  }

  matchOf(item: Payout | Line): Match | undefined {
    return this.#matchOf.get(item);
  }

  readonly isFree = (item: Payout | Line): boolean => !this.#matchOf.has(item);

  /** A payout that failed is often sent again for the same amount, so it claims no line by its amount. */
  awaitedPayouts(): Payout[] {
    return this.payouts.filter((payout) => this.isFree(payout) && !payout.hasFailed);
  }

  freeLines(): Line[] {
    return this.lines.filter(this.isFree);
  }

  /** The free lines that only their amount can place. */
  unquotedLines(): Line[] {
    return this.freeLines().filter(({ quoted }) => quoted.length === 0);
  }

  add(by: Match['by'], payouts: Payout[], lines: Line[]): void {
    const match = { by, payouts: payouts.toSorted((a, b) => a.number - b.number), lines };
    this.matches.push(match);
    for (const item of [...payouts, ...lines]) this.#place(item, match);
  }

  extend(match: Match, line: Line): void {
    match.lines.push(line);
    this.#place(line, match);
  }

  #place(item: Payout | Line, match: Match): void {
    invariant(this.isFree(item), 'a payout or a bank line is in one match at most');
    this.#matchOf.set(item, match);
  }
}

/** Among more payouts than this, a sum or a near amount fits by chance. */
const CROWD = 200;

/** Finds the awaited payouts in whose window a line lies, of a processor that it names. */
export function awaitedAround(matching: Matching): (line: Line) => Payout[] {
  const byDay = groupedBy(matching.awaitedPayouts(), ({ processor, currency, earliest, expectedBy }) =>
    Array.from({ length: expectedBy - earliest + 1 }, (_, days) => `${processor} ${currency} ${earliest + days}`),
  );
  return ({ processors, currency, day }) =>
    processors
      .map((processor) => byDay.get(`${processor} ${currency} ${day}`) ?? [])
      .flatMap((payouts) => (payouts.length > CROWD ? [] : payouts.filter(matching.isFree)));
}
