// Days that no bank statement covers show in the payouts that were due on them.
import { emptyRelation, type Relation, relationOf, sql } from '../../../../core/sql.js';
import { GAP_SUBJECT } from '../../../bank/rules/breaks.js';
import { QUIET_DAYS } from '../../../bank/rules/coverage.js';
import { dayNumber, localDate } from '../../../bank/rules/days.js';
import { PAYOUT_SUBJECT } from '../settlement.js';
import { type Circumstances, downloadOf, excusing, type Reach, THE_BANK } from './model.js';
import { IS_BY_TRANSFER, reachRows } from './waiting.js';

const NO_GAPS = emptyRelation({ account: 'VARCHAR', currency: 'VARCHAR', first_day: 'DATE', last_day: 'DATE' });

/** Each payout whose days are not covered, with its `why` and `waits_for`. A known gap among those days is its break. */
function uncoveredPayouts({ breaks }: Circumstances, deposits: Relation, bank: Reach, gaps: Relation): Relation {
  const payouts = sql`
    SELECT 'payout' AS source, ${PAYOUT_SUBJECT} AS subject, currency, due_on, expected_by, lack,
      NOT has_files OR expected_by > ends_on AS is_after_the_end
    FROM ${deposits}, ${reachRows([bank])}
    WHERE status = 'waiting' AND subject IN (SELECT subject FROM ${breaks} WHERE kind = 'payout_waiting')`;
  const gap = sql`
    SELECT min('balance:' || ${GAP_SUBJECT}) FROM ${gaps} AS gap
    WHERE gap.currency = payout.currency AND first_day <= expected_by AND due_on <= last_day`;
  // It names the days of all of them, so that one visit to the bank is enough.
  const lacksDays = sql`
    concat('The statements in ', currency, ' lack days between ', min(due_on) OVER alike, ' and ', max(expected_by) OVER alike, '.')`;
  return sql`
    SELECT *, if(is_after_the_end, lack, ${lacksDays}) AS why, coalesce(${gap}, ${downloadOf(THE_BANK)}) AS waits_for
    FROM ${payouts} AS payout WINDOW alike AS (PARTITION BY currency, is_after_the_end)`;
}

/** The days `after` and `before` which the bank has no line, where that is too long for a quiet account. */
function silences({ days }: Reach): Relation {
  const all = days.map((before, index) => ({ after: days[index - 1] ?? 0, before }));
  const long = all.filter(({ after, before }) => before - after > QUIET_DAYS);
  return relationOf({ after: 'INTEGER', before: 'INTEGER' }, long);
}

/** Those payouts, and the orders that the shop shows as paid by transfer on a day of theirs that is plainly missing. */
export function waitingForStatements(known: Circumstances, deposits: Relation, reaches: readonly Reach[]): Relation[] {
  const bank = reaches.find(({ sender }) => sender === THE_BANK);
  if (!bank) return [];
  const processors = reaches.filter((reach) => reach !== bank).map(({ sender }) => sender);
  const gaps = sql`FROM ${known.gaps ?? NO_GAPS} WHERE list_contains(${processors}::VARCHAR[], account) IS NOT TRUE`;
  const transfers = sql`
    SELECT source, subject, currency, ${localDate(sql`paid_at`, known.timezone)} AS paid_on
    FROM ${known.owing} WHERE kind = 'unpaid' AND is_awaited IS FALSE AND ${IS_BY_TRANSFER}`;
  const waiting = sql`
    WITH uncovered AS MATERIALIZED (${uncoveredPayouts(known, deposits, bank, gaps)})
    SELECT source, subject, why, waits_for FROM uncovered
    UNION ALL
    SELECT transfer.source, transfer.subject, why, waits_for FROM ${transfers} AS transfer JOIN uncovered USING (currency)
    WHERE NOT is_after_the_end AND paid_on BETWEEN due_on AND expected_by AND (
      EXISTS (FROM ${gaps} AS gap WHERE gap.currency = transfer.currency AND first_day < paid_on AND paid_on < last_day)
      OR waits_for = ${downloadOf(THE_BANK)}
        AND EXISTS (FROM ${silences(bank)} WHERE ${dayNumber(sql`paid_on`)} BETWEEN "after" + 1 AND "before" - 1)
    )`;
  return [excusing(waiting, 'waiting', sql`why`, sql`waits_for`)];
}
