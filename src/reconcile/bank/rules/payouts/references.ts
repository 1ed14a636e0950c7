import { goSameWay, isInWindow, type Line, type Matching, moneyKey, type Payout, total } from './matching.js';

/** Those that pass the test, or all if none does. */
function preferring(payouts: Payout[], test: (payout: Payout) => boolean): Payout[] {
  const passing = payouts.filter(test);
  return passing.length > 0 ? passing : payouts;
}

const ofItsAmount = (line: Line) => (payout: Payout) => moneyKey(payout) === moneyKey(line);

/** A line that quotes a payout and has its amount, or that quotes several and has their sum, matches on any day. */
export function matchExactReferences(matching: Matching): void {
  for (const line of matching.freeLines()) {
    const quoted = line.quoted.filter((payout) => matching.isFree(payout) && payout.currency === line.currency);
    const exact = preferring(quoted.filter(ofItsAmount(line)), (payout) => isInWindow(payout, line));
    if (exact.length === 1) matching.add('reference', exact, [line]);
    // Payouts can share a reference. It then says only whom the line is from.
    else if (exact.length > 1) line.quoted = [];
    else if (quoted.length > 1 && total(quoted) === line.amount) matching.add('reference', quoted, [line]);
  }
}

/** Any other line that quotes a payout belongs to it too, and makes it short, long or credited twice. */
export function matchOtherReferences(matching: Matching): void {
  for (const line of matching.freeLines()) {
    let quoted = line.quoted.filter(({ amount }) => goSameWay(amount, line.amount));
    quoted = preferring(quoted, ofItsAmount(line));
    quoted = preferring(quoted, ({ currency }) => currency === line.currency);
    quoted = preferring(quoted, (payout) => isInWindow(payout, line));
    const last = preferring(quoted, matching.isFree).at(-1);
    if (!last) continue;
    const match = matching.matchOf(last);
    const free = quoted.filter((payout) => matching.isFree(payout) && payout.currency === last.currency);
    if (!match) matching.add('reference', free, [line]);
    else if (match.lines[0]?.currency === line.currency) matching.extend(match, line);
  }
}
