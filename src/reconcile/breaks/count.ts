import type { Relation } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { ORDER_OF_BREAK } from './finders/index.js';
import { shownTwice } from './rules/at-stake.js';
import { type BreakTally, breakTally, type TallyLine, tallyLines } from './rules/tally.js';

/** Counts breaks and their money. The money of the open ones counts each cause once. */
export async function countBreaks(session: Session, triaged: Relation, cutoff: bigint): Promise<BreakTally> {
  const tally = breakTally(await session.all<TallyLine>(tallyLines(triaged, cutoff)));
  const kinds = tally.kinds.map(({ kind }) => kind);
  const overlaps = shownTwice(triaged, kinds, ORDER_OF_BREAK);
  if (!overlaps) return tally;
  const { open } = tally.money;
  const twice = await session.all<{ currency: string; minor: bigint }>(overlaps);
  for (const { currency, minor } of twice) open[currency] = String(BigInt(open[currency] ?? 0) - minor);
  return tally;
}
