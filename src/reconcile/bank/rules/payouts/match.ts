import { markAmbiguous, matchEqualAmounts } from './equal-amounts.js';
import { matchFailedPayouts, matchFollowUps, matchLoneReversals } from './follow-ups.js';
import { type Line, Matching, type Payout } from './matching.js';
import { markOutsideWindow, matchNearestAmounts } from './nearest.js';
import { matchExactReferences, matchOtherReferences } from './references.js';
import { learnSenders } from './senders.js';
import { matchMergedPayouts, matchSplitPayouts } from './sums.js';

/** The surest rule comes first, and each works on what those before it left. One that comes again has fewer rivals then. */
const RULES = [
  learnSenders,
  matchExactReferences,
  matchFailedPayouts,
  matchEqualAmounts,
  matchMergedPayouts,
  matchOtherReferences,
  matchEqualAmounts,
  matchFollowUps,
  matchSplitPayouts,
  matchNearestAmounts,
  matchEqualAmounts,
  matchFollowUps,
  matchLoneReversals,
  markAmbiguous,
  markOutsideWindow,
];

/** Payouts are few, so they are matched in memory. Both lists come in the order of their days. */
export function matchPayouts(payouts: readonly Payout[], lines: readonly Line[]): Matching {
  const matching = new Matching(payouts, lines);
  for (const rule of RULES) rule(matching);
  return matching;
}
