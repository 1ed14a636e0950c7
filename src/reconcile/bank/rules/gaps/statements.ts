import { groupedBy } from '../../../../core/groups.js';
import { sumOf } from '../../../../core/sums.js';
import type { Statement } from '../statements.js';
import type { Gap } from './gap.js';
import type { Day } from './running.js';

type Balanced = Statement & { opening: bigint; closing: bigint };

const isBalanced = (statement: Statement): statement is Balanced =>
  statement.opening !== null && statement.closing !== null;

/** Opening plus lines must be closing. A running balance is checked day by day instead, which tells more. */
function gapWithin({ account, currency, firstDay, lastDay, ...statement }: Balanced): Gap[] {
  const amount = statement.closing - statement.opening - statement.total;
  if (amount === 0n || statement.hasRunningBalance) return [];
  return [{ kind: 'statement_differs', account, currency, from: firstDay, to: lastDay, amount }];
}

/** The statements of the same days, such as the pages of one, each after the one whose closing balance it opens with. */
function inOrderOfBalances(pages: readonly Balanced[], reached: bigint | undefined): Balanced[] {
  const left = [...new Map(pages.map((page) => [`${page.opening} ${page.closing}`, page])).values()];
  const ordered: Balanced[] = [];
  while (left.length > 0) {
    const balance = ordered.at(-1)?.closing ?? reached;
    const following = left.findIndex(({ opening }) => opening === balance);
    const starting = (): number => left.findIndex(({ opening }) => !left.some(({ closing }) => closing === opening));
    ordered.push(...left.splice(following >= 0 ? following : Math.max(starting(), 0), 1));
  }
  return ordered;
}

/** A download that starts on the day on which another ends may repeat some of that day. */
const overlaps = (earlier: Balanced, later: Balanced): boolean =>
  later.firstDay < earlier.lastDay ||
  (later.firstDay === earlier.lastDay &&
    (earlier.opening === later.opening ||
      earlier.closing === later.closing ||
      !(earlier.statesItsDays && later.statesItsDays)));

/** `days` has what was booked between the two, which a file without balances may list. */
function gapBetween(earlier: Balanced, later: Balanced, days: readonly Day[]): Gap[] {
  if (earlier.closing === later.opening || overlaps(earlier, later)) return [];
  if (earlier.hasRunningBalance && later.hasRunningBalance) return [];
  const between = days.filter(({ day }) => earlier.lastDay < day && day < later.firstDay);
  const amount = later.opening - earlier.closing - sumOf(between.map(({ total }) => total));
  const { account, currency } = later;
  return amount === 0n
    ? []
    : [{ kind: 'statement_gap', account, currency, from: earlier.lastDay, to: later.firstDay, amount }];
}

/** The gaps within and between the statements of one account, which come oldest first. */
export function statementGaps(series: readonly Statement[], days: readonly Day[]): Gap[] {
  const balanced = series.filter(isBalanced);
  const gaps = balanced.flatMap(gapWithin);
  const closings = new Set<string>();
  let latest: Balanced | undefined;
  for (const pages of groupedBy(balanced, ({ firstDay, lastDay }) => [`${firstDay} ${lastDay}`]).values()) {
    for (const statement of inOrderOfBalances(pages, latest?.closing)) {
      // A month's statement can stand between two of its own daily ones.
      const followsAnother = closings.has(`${statement.firstDay - 1} ${statement.opening}`);
      if (latest && !followsAnother) gaps.push(...gapBetween(latest, statement, days));
      closings.add(`${statement.lastDay} ${statement.closing}`);
      if (!latest || statement.lastDay >= latest.lastDay) latest = statement;
    }
  }
  return gaps;
}
