import type { Relation } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { ORDER_OF_BREAK } from './finders/index.js';
import { mayOverlap, shownTwice } from './rules/at-stake.js';
import { type BreakTally, breakTally, type TallyLine, tallyLines } from './rules/tally.js';

/** Counts breaks and their money. The money of the open ones counts each cause once. */
export async function countBreaks(session: Session, triaged: Relation, cutoff: bigint): Promise<BreakTally> {
  const tally = breakTally(await session.all<TallyLine>(tallyLines(triaged, cutoff)));
  if (!mayOverlap(tally.kinds.map(({ kind }) => kind))) return tally;
  const { open } = tally.money;
  const twice = await session.all<{ currency: string; minor: bigint }>(shownTwice(triaged, ORDER_OF_BREAK));
  for (const { currency, minor } of twice) open[currency] = String(BigInt(open[currency] ?? 0) - minor);
  return tally;
}
