import { addBusinessDays, businessDaysBetween, calendarOf } from '../../../../core/calendars.js';
import type { DayNumber } from '../../../../core/days.js';
import { groupedBy } from '../../../../core/groups.js';
import { isInWindow, type Line, type Matching, moneyKey, type Payout } from './matching.js';

/** Payouts and lines of one amount, which are linked by lines that lie in the windows of several payouts. */
interface Rivals {
  payouts: Payout[];
  lines: Line[];
}

type Pair = [Payout, Line];

/** A line that says nothing of its sender could be anyone's, so it must not come before the payout was sent. */
const isAnonymous = ({ processors, sender }: Line): boolean => processors.length === 0 && sender === null;

const fits = (payout: Payout, line: Line): boolean =>
  isInWindow(payout, line) && (!isAnonymous(line) || line.day >= payout.sentOn);

function rivalsAmong(payouts: readonly Payout[], lines: readonly Line[], opensOn: (payout: Payout) => DayNumber) {
  const found: Rivals[] = [];
  const linesByAmount = groupedBy(lines, (line) => [moneyKey(line)]);
  for (const [amount, equals] of groupedBy(payouts, (payout) => [moneyKey(payout)])) {
    const unseen = (linesByAmount.get(amount) ?? []).toReversed();
    let rivals: Rivals = { payouts: [], lines: [] };
    for (const payout of equals.sort((a, b) => opensOn(a) - opensOn(b))) {
      if ((rivals.lines.at(-1)?.day ?? -Infinity) < opensOn(payout)) {
        rivals = { payouts: [], lines: [] };
        found.push(rivals);
      }
      rivals.payouts.push(payout);
      while ((unseen.at(-1)?.day ?? Infinity) <= payout.expectedBy) {
        const line = unseen.pop() as Line;
        if (line.day >= opensOn(payout)) rivals.lines.push(line);
      }
    }
  }
  return found.filter((rivals) => rivals.lines.length > 0);
}

/** First for the lines that name each processor, and then for the anonymous ones. A stranger's line is in none. */
function* allRivals(matching: Matching): Generator<Rivals[]> {
  // Stripe comes before Shopify Payments, which shares its name on a statement.
  const processors = [...new Set(matching.payouts.map(({ processor }) => processor))].sort().reverse();
  for (const name of processors) {
    yield rivalsAmong(
      matching.awaitedPayouts().filter(({ processor }) => processor === name),
      matching.unquotedLines().filter((line) => line.processors.includes(name)),
      ({ earliest }) => earliest,
    );
  }
  yield rivalsAmong(matching.awaitedPayouts(), matching.unquotedLines().filter(isAnonymous), ({ sentOn }) => sentOn);
}

const delayOf = ({ currency, dueOn }: Payout, day: DayNumber): number =>
  businessDaysBetween(calendarOf(currency), dueOn, day);

const routeOf = ({ processor, currency }: Payout): string => `${processor} ${currency}`;

/** The business days after which most of each processor's payouts have arrived, where there is such a number. */
function usualDelays({ matches }: Matching): Map<string, number> {
  const pairs = matches.map(({ payouts, lines }) => [payouts.at(-1), lines[0]] as Pair);
  const usual = new Map<string, number>();
  for (const [route, arrived] of groupedBy(pairs, ([payout]) => [routeOf(payout)])) {
    for (const [delay, alike] of groupedBy(arrived, ([payout, line]) => [delayOf(payout, line.day)])) {
      if (alike.length > 1 && 2 * alike.length > arrived.length) usual.set(route, delay);
    }
  }
  return usual;
}

function pairedAfter(delay: number, { payouts, lines }: Rivals): Pair[] {
  const byDay = groupedBy(lines.toReversed(), ({ day }) => [day]);
  return payouts.flatMap((payout): Pair[] => {
    const line = byDay.get(addBusinessDays(calendarOf(payout.currency), payout.dueOn, delay))?.pop();
    return line && fits(payout, line) ? [[payout, line]] : [];
  });
}

/** Each line goes to the oldest payout that still waits for one. */
function pairedInTurn({ payouts, lines }: Rivals): Pair[] {
  const waiting = payouts.toReversed();
  return lines.flatMap((line): Pair[] => {
    while ((waiting.at(-1)?.expectedBy ?? Infinity) < line.day) waiting.pop();
    const oldest = waiting.at(-1);
    return oldest && fits(oldest, line) ? [[waiting.pop() as Payout, line]] : [];
  });
}

/**
 * Equal payouts are told apart by the time that they take to arrive. That comes before pairing them in turn, which would
 * move a payout that is missing to the end of the row, where it looks as if it were in transit.
 */
function pairsAmong(rivals: Rivals, usualDelay: number | undefined): Pair[] {
  const { payouts, lines } = rivals;
  // Nothing says which of several anonymous lines is a payout, and which a customer's.
  if (lines.length > payouts.length && lines.some(isAnonymous)) return [];

  const first = payouts[0] as Payout;
  const delays = Array.from({ length: delayOf(first, first.expectedBy) + 1 }, (_, delay) => delay).concat(-1);
  const pairings = delays.map((delay) => pairedAfter(delay, rivals));
  const most = Math.max(...pairings.map(({ length }) => length));
  const best = pairings.filter(({ length }) => length === most);
  const usual = best.find((pairs) => usualDelay !== undefined && pairs === pairings[delays.indexOf(usualDelay)]);
  const steady = usual ?? (best.length === 1 && most > 1 ? best[0] : undefined);
  const possible = Math.min(payouts.length, lines.length);
  if (steady?.length === possible) return steady;

  const inTurn = pairedInTurn(rivals);
  const paired = new Set(inTurn.map(([payout]) => payout));
  if (inTurn.length === possible && payouts.every((payout) => paired.has(payout) || !payout.isOverdue)) return inTurn;
  return steady ?? (most > 1 ? (best[0] as Pair[]) : []);
}

/** Matches lines that have exactly a payout's amount, within its window. */
export function matchEqualAmounts(matching: Matching): void {
  const pairUp = (pairs: Pair[]): void => {
    for (const [payout, line] of pairs) matching.add('amount', [payout], [line]);
  };
  const isPlain = ({ payouts, lines }: Rivals): boolean => payouts.length === 1 && lines.length === 1;
  for (const found of allRivals(matching)) {
    pairUp(found.filter(isPlain).flatMap(pairedInTurn));
    const usual = usualDelays(matching);
    for (const rivals of found.filter((each) => !isPlain(each))) {
      pairUp(pairsAmong(rivals, usual.get(routeOf(rivals.payouts[0] as Payout))));
    }
  }
}

/** Whatever still has rivals is left for a person to decide. */
export function markAmbiguous(matching: Matching): void {
  for (const found of allRivals(matching)) {
    for (const { payouts, lines } of found) matching.add('ambiguous', payouts, lines);
  }
}
