// Days that no bank statement covers show in the payouts that were due on them.
import { integers, type Relation, sql } from '../../../../core/sql.js';
import { GAP_SUBJECT } from '../../../bank/rules/breaks.js';
import { dayNumber, localDate } from '../../../bank/rules/days.js';
import { PAYOUT_SUBJECT } from '../settlement.js';
import { type Circumstances, DOWNLOAD_SOURCE, excusing, type Reach, THE_BANK } from './model.js';
import { IS_BY_TRANSFER, reachRows } from './waiting.js';

/** Each payout whose days are not covered, with its `why` and `waits_for`. A statement that is known to be missing is their break. */
function uncoveredPayouts({ breaks, gaps }: Circumstances, deposits: Relation, bank: Reach): Relation {
  const payouts = sql`
    SELECT 'payout' AS source, ${PAYOUT_SUBJECT} AS subject, currency, due_on, expected_by, lack,
      has_files AND expected_by > ends_on AS is_after_the_end
    FROM ${deposits}, ${reachRows([bank])}
    WHERE status = 'waiting' AND subject IN (SELECT subject FROM ${breaks} WHERE kind = 'payout_waiting')`;
  const gap = gaps
    ? sql`(
      SELECT min('balance:' || ${GAP_SUBJECT}) FROM ${gaps} AS gap
      WHERE gap.currency = payout.currency AND first_day <= expected_by AND due_on <= last_day
    )`
    : null;
  // It names the days of all of them, so that one visit to the bank is enough.
  const lacksDays = sql`
    concat('The statements in ', currency, ' lack days from ', min(due_on) OVER alike, ' to ', max(expected_by) OVER alike, '.')`;
  return sql`
    SELECT *, if(is_after_the_end, lack, ${lacksDays}) AS why, coalesce(${gap}, ${`${DOWNLOAD_SOURCE}:${THE_BANK}`}) AS waits_for
    FROM ${payouts} AS payout WINDOW alike AS (PARTITION BY currency, is_after_the_end)`;
}

/** Those payouts, and the orders that the shop shows as paid by transfer on one of their days that has no bank line. */
export function waitingForStatements(known: Circumstances, deposits: Relation, bank: Reach): Relation {
  const paidOn = localDate(sql`paid_at`, known.timezone);
  const transfers = sql`
    SELECT owing.source, owing.subject, why, waits_for
    FROM ${known.owing} AS owing JOIN uncovered USING (currency)
    WHERE kind = 'unpaid' AND is_awaited IS FALSE AND ${IS_BY_TRANSFER} AND NOT is_after_the_end
      AND ${paidOn} BETWEEN due_on AND expected_by AND NOT list_contains(${integers(bank.days)}, ${dayNumber(paidOn)})`;
  const waiting = sql`
    WITH uncovered AS MATERIALIZED (${uncoveredPayouts(known, deposits, bank)})
    SELECT source, subject, why, waits_for FROM uncovered UNION ALL ${transfers}`;
  return excusing(waiting, 'waiting', sql`why`, sql`waits_for`);
}
