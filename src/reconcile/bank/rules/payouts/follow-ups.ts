import { groupedBy } from '../../../../core/groups.js';
import { abs, isInWindow, type Line, type Match, type Matching, moneyKey, type Payout, total } from './matching.js';

/** How long after a payout's line another may take it back or put it right, and how long if the bank calls it a reversal. */
const [FOLLOW_UP_DAYS, REVERSAL_DAYS] = [14, 60];

const sizeKey = (currency: string, amount: bigint): string => moneyKey({ currency, amount: abs(amount) });

const shortfallOf = ({ payouts, lines }: Match): bigint => total(payouts) - total(lines);

const namesItsProcessor = (line: Line, { payouts }: Pick<Match, 'payouts'>): boolean =>
  payouts.some(({ processor }) => line.processors.includes(processor));

/** A line that quotes some payout is about that one alone. */
const quotesAnother = ({ quoted }: Line, { payouts }: Pick<Match, 'payouts'>): boolean =>
  quoted.length > 0 && !quoted.some((payout) => payouts.includes(payout));

function takesBack(line: Line, match: Pick<Match, 'payouts' | 'lines'>): boolean {
  const [first] = match.lines as [Line];
  if (line.amount !== -first.amount || total(match.lines) === 0n || line.day < first.day) return false;
  if (line.quoted.length > 0) return !quotesAnother(line, match);
  const isItsProcessor = namesItsProcessor(line, match);
  if (line.isReversal && isItsProcessor) return line.day <= first.day + REVERSAL_DAYS;
  return (
    (isItsProcessor || (line.isReversal && line.processors.length === 0)) && line.day <= first.day + FOLLOW_UP_DAYS
  );
}

function makesUpTheDifference(line: Line, match: Match): boolean {
  const isSoon = match.lines.some(({ day }) => day <= line.day && line.day <= day + FOLLOW_UP_DAYS);
  return line.amount === shortfallOf(match) && namesItsProcessor(line, match) && (isSoon || line.quoted.length > 0);
}

/** Where payouts of one amount recur, a line on another day is more likely one that the exports do not reach. */
function repeats(line: Line, match: Match, recurs: boolean): boolean {
  const [first] = match.lines as [Line];
  const isInTime = recurs ? line.day === first.day : isInWindow(match.payouts.at(-1) as Payout, line);
  return line.amount === first.amount && namesItsProcessor(line, match) && isInTime;
}

/** Adds to each match the lines that take its money back, make up its difference, or bring it a second time. */
export function matchFollowUps(matching: Matching): void {
  const payoutsByAmount = groupedBy(matching.payouts, (payout) => [moneyKey(payout)]);
  const bySize = groupedBy(matching.matches, (match) => {
    const [{ currency, amount }] = match.lines as [Line];
    return [sizeKey(currency, amount), sizeKey(currency, shortfallOf(match))];
  });
  for (const line of matching.freeLines()) {
    const recurs = (payoutsByAmount.get(moneyKey(line))?.length ?? 0) > 1;
    const followed = (bySize.get(sizeKey(line.currency, line.amount)) ?? [])
      .filter((match) => !quotesAnother(line, match))
      .filter((match) => makesUpTheDifference(line, match) || takesBack(line, match) || repeats(line, match, recurs));
    // A match that the line puts right is the likeliest, and then the latest.
    const dayOf = ({ lines }: Match): number => (lines[0] as Line).day;
    const match =
      followed.find((each) => shortfallOf(each) === line.amount) ?? followed.sort((a, b) => dayOf(a) - dayOf(b)).at(-1);
    if (match) matching.extend(match, line);
  }
}

/** A payout that the processor got back may have been at the bank for a while. It takes both lines, or neither. */
export function matchFailedPayouts(matching: Matching): void {
  const bySize = groupedBy(matching.freeLines(), ({ currency, amount }) => [sizeKey(currency, amount)]);
  for (const payout of matching.payouts.filter((each) => each.hasFailed && matching.isFree(each))) {
    const payouts = [payout];
    const lines = (bySize.get(sizeKey(payout.currency, payout.amount)) ?? []).filter(matching.isFree);
    const arrival = lines
      .filter((line) => line.amount === payout.amount && isInWindow(payout, line))
      .find((line) => namesItsProcessor(line, { payouts }) && !quotesAnother(line, { payouts }));
    const departure = arrival && lines.find((line) => takesBack(line, { payouts, lines: [arrival] }));
    if (arrival && departure) matching.add('amount', payouts, [arrival, departure]);
  }
}

/** A line that quotes a payout and takes its amount back shows a reversal, even if the credit is in no statement. */
export function matchLoneReversals(matching: Matching): void {
  for (const line of matching.freeLines()) {
    const undone = moneyKey({ currency: line.currency, amount: -line.amount });
    const payout = line.quoted.find((each) => matching.isFree(each) && moneyKey(each) === undone);
    if (payout) matching.add('reference', [payout], [line]);
  }
}
