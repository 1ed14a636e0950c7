import { groupedBy } from '../../../../core/groups.js';
import { awaitedAround, goSameWay, type Matching, total } from './matching.js';

interface Part {
  amount: bigint;
}

/** Among more parts than this, some choice of them has almost any sum. Only neighbours are then added up. */
const FEW = 6;
const MOST_PARTS = 10;

function choicesOf<Item>(parts: readonly Item[]): Item[][] {
  if (parts.length <= FEW) {
    return Array.from({ length: 2 ** parts.length }, (_, chosen) => parts.filter((_, at) => chosen & (1 << at)));
  }
  return parts.flatMap((_, from) =>
    parts.slice(from, from + MOST_PARTS).map((_, more) => parts.slice(from, from + more + 1)),
  );
}

/** The one way in which several parts make the sum. Equal parts stand for each other, and the earliest are taken. */
function partsOf<Item extends Part>(sum: bigint, parts: readonly Item[], needed: Item[] = []): Item[] | undefined {
  const ways = choicesOf(parts).filter(
    (choice) => choice.length > 1 && total(choice) === sum && needed.every((part) => choice.includes(part)),
  );
  const amounts = new Set(ways.map((way) => String(way.map(({ amount }) => amount).sort())));
  return amounts.size === 1 ? ways[0] : undefined;
}

/** A line that names a processor may hold several of its payouts. */
export function matchMergedPayouts(matching: Matching): void {
  const around = awaitedAround(matching);
  for (const line of matching.freeLines()) {
    const merged = partsOf(line.amount, around(line), line.quoted);
    if (merged) matching.add('sum', merged, [line]);
  }
}

/** A payout may arrive in several lines that name its processor. */
export function matchSplitPayouts(matching: Matching): void {
  for (const [payout, lines] of groupedBy(matching.unquotedLines(), awaitedAround(matching))) {
    const parts = lines.filter((line) => matching.isFree(line) && goSameWay(line.amount, payout.amount));
    const split = partsOf(payout.amount, parts);
    if (split) matching.add('sum', [payout], split);
  }
}
