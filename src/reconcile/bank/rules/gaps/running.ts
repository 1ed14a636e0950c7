import type { DayNumber } from '../../../../core/days.js';
import { type Relation, sql } from '../../../../core/sql.js';
import { sumOf } from '../../../../core/sums.js';
import { dayNumber } from '../days.js';
import type { Gap } from './gap.js';

/** One day of one account. */
export interface Day {
  series: string;
  account: string | null;
  currency: string;
  day: DayNumber;
  total: bigint;
  /** The balance before its first line, where the lines show it. */
  opening: bigint | null;
  /** The balances at which it may have ended, the likeliest last. Null if no line states one. */
  closings: bigint[] | null;
}

/**
 * Rows of `Day`, oldest first, from lines with a `series`, a `balance_minor` and a `turn` that roughly orders them.
 * Files list a day's lines in any order. But a day ends at a balance from which no line of it goes on, unless it ends
 * where it began.
 */
export const daysOf = (lines: Relation): Relation => sql`
  WITH passing AS (
    SELECT series, booked_on, turn, unnest([balance_minor - amount_minor, balance_minor]) AS balance, unnest([-1, 1]) AS arrives
    FROM ${lines} WHERE balance_minor IS NOT NULL
  ),
  balance AS (
    SELECT series, booked_on, balance, sum(arrives) AS stays, min(turn) AS first_turn, max(turn) AS last_turn
    FROM passing GROUP BY ALL
  ),
  stated AS (
    SELECT series, booked_on, first(balance ORDER BY first_turn, balance) FILTER (stays < 0) AS opening,
      coalesce(list(balance ORDER BY last_turn, balance) FILTER (stays > 0), list(balance ORDER BY last_turn, first_turn DESC, balance))
        AS closings
    FROM balance GROUP BY ALL
  ),
  summed AS (
    SELECT series, booked_on, min(account) AS account, min(currency) AS currency, sum(amount_minor) AS total,
      -- Some banks print the day's last balance on each of its lines, or on one alone.
      count(balance_minor) = count(*) AND min(balance_minor) < max(balance_minor) AS has_own_balances
    FROM ${lines} GROUP BY series, booked_on
  )
  SELECT series, account, currency, ${dayNumber(sql`booked_on`)} AS day, total, if(has_own_balances, opening, NULL) AS opening,
    closings
  FROM summed LEFT JOIN stated USING (series, booked_on) ORDER BY booked_on`;

/** A line can be dated some days from where the balance counts it. Its gaps then add up to nothing within this time. */
const DAYS_TO_EVEN_OUT = 14;

function withoutEvenedOut(gaps: readonly Gap[]): Gap[] {
  const kept: Gap[] = [];
  for (const gap of gaps) {
    kept.push(gap);
    let sum = 0n;
    for (let at = kept.length - 1; at >= 0 && gap.to - (kept[at] as Gap).to <= DAYS_TO_EVEN_OUT; at--) {
      sum += (kept[at] as Gap).amount;
      if (sum !== 0n) continue;
      kept.length = at;
      break;
    }
  }
  return kept;
}

/** Gaps on more days than this in a row have one cause, such as a download that leaves out one type of row. */
const LONGEST_ROW = 3;

function withRowsJoined(gaps: readonly Gap[]): Gap[] {
  const rows: Gap[][] = [];
  for (const gap of gaps) {
    const row = rows.at(-1);
    if (row?.at(-1)?.to === gap.from) row.push(gap);
    else rows.push([gap]);
  }
  return rows.flatMap((row) => {
    if (row.length <= LONGEST_ROW) return row;
    const amount = sumOf(row.map((gap) => gap.amount));
    return { ...(row[0] as Gap), to: (row.at(-1) as Gap).to, amount };
  });
}

/** The gaps in one account's running balance. It runs across files, so one download can fill the gap in another. */
export function runningGaps(days: readonly Day[]): Gap[] {
  const gaps: Gap[] = [];
  let known: { day: DayNumber; balances: bigint[] } | undefined;
  for (const { account, currency, day, total, opening, closings } of days) {
    if (!known && opening !== null) known = { day, balances: [opening] };
    if (known) known.balances = known.balances.map((balance) => balance + total);
    if (!closings) continue;

    const expected = new Set(known?.balances);
    const agreeing = known ? closings.filter((closing) => expected.has(closing)) : closings;
    if (known && agreeing.length === 0) {
      const amount = (closings.at(-1) as bigint) - (known.balances.at(-1) as bigint);
      gaps.push({ kind: 'balance_gap', account, currency, from: known.day, to: day, amount });
    }
    known = { day, balances: agreeing.length > 0 ? agreeing : closings.slice(-1) };
  }
  return withRowsJoined(withoutEvenedOut(gaps));
}
