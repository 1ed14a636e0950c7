import { businessDaysBetween, calendarOf } from '../../../../core/calendars.js';
import { groupedBy } from '../../../../core/groups.js';
import { abs, awaitedAround, type Line, type Matching, moneyKey, type Payout } from './matching.js';

/** How far an amount may be off, in percent of the payout: on its due day or the next, and on any other. */
const [ON_TIME_PERCENT, OTHERWISE_PERCENT] = [50n, 10n];

/** The nearest must be this many times nearer than the next. */
const CLEAR_LEAD = 3n;

interface Candidate {
  payout: Payout;
  line: Line;
  difference: bigint;
  days: number;
}

function candidateOf(payout: Payout, line: Line): Candidate[] {
  const difference = abs(payout.amount - line.amount);
  const delay = businessDaysBetween(calendarOf(payout.currency), payout.dueOn, line.day);
  const percent = delay === 0 || delay === 1 ? ON_TIME_PERCENT : OTHERWISE_PERCENT;
  const isNear = 100n * difference <= percent * abs(payout.amount);
  return isNear ? [{ payout, line, difference, days: Math.abs(delay) }] : [];
}

/** Between equal payouts, the day decides. */
function clearlyNearest(candidates: Candidate[]): Candidate[] {
  const [best, ...others] = candidates.sort((a, b) => Number(a.difference - b.difference) || a.days - b.days);
  if (!best) return [];
  const isBehind = ({ payout, line, difference }: Candidate): boolean =>
    difference > CLEAR_LEAD * best.difference || (line === best.line && payout.amount === best.payout.amount);
  return others.every(isBehind) ? [best] : [];
}

/**
 * A payout that no line has the amount of may have arrived short or long. It takes a line that names its processor if
 * each is clearly the nearest to the other. The difference is still a break, so this hides nothing.
 */
export function matchNearestAmounts(matching: Matching): void {
  const around = awaitedAround(matching);
  const candidates = matching.unquotedLines().flatMap((line) => {
    const near = around(line).flatMap((payout) => candidateOf(payout, line));
    return near.some(({ difference }) => difference === 0n) ? [] : near;
  });
  const nearestBy = (side: 'payout' | 'line'): Candidate[] =>
    [...groupedBy(candidates, (candidate) => [candidate[side]]).values()].flatMap(clearlyNearest);
  const nearestToLines = new Set(nearestBy('line'));
  for (const { payout, line } of nearestBy('payout').filter((candidate) => nearestToLines.has(candidate))) {
    matching.add('nearest', [payout], [line]);
  }
}

const [DAYS_TOO_EARLY, DAYS_TOO_LATE] = [7, 31];

/** The processor's line of the right amount on the wrong day proves nothing, but it is no second problem either. */
export function markOutsideWindow(matching: Matching): void {
  const byAmount = groupedBy(matching.unquotedLines(), (line) =>
    line.processors.map((by) => `${by} ${moneyKey(line)}`),
  );
  for (const payout of matching.awaitedPayouts()) {
    const line = byAmount
      .get(`${payout.processor} ${moneyKey(payout)}`)
      ?.filter(({ day }) => payout.isOverdue || day > payout.expectedBy)
      .filter(({ day }) => payout.earliest - DAYS_TOO_EARLY <= day && day <= payout.expectedBy + DAYS_TOO_LATE)
      .find(matching.isFree);
    if (line) matching.add('outside_window', [payout], [line]);
  }
}
