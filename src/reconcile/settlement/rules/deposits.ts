import { type DayNumber, isBusinessDay } from '../../../core/calendars.js';
import { type Relation, type Sql, sql, timestamp } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import { wordHash } from './credits.js';

export const DEPOSIT_STATUSES = ['matched', 'in_transit', 'missing', 'ambiguous', 'failed'] as const;

/** TARGET2's few holidays are kept by most countries' banks, so it serves every currency but the dollar. */
function businessDaysAfter(day: DayNumber, count: number, currency: string): DayNumber {
  const calendar = currency === 'USD' ? 'us-fed' : 'target2';
  let last = day;
  for (let left = count; left > 0; left -= Number(isBusinessDay(calendar, last))) last++;
  return last;
}

/** Each payout with a `number`, and `expected_by`: the last day of its window. */
export async function withWindows(session: Session, payouts: Relation, businessDays: number): Promise<Relation> {
  const starts = await session.all<{ currency: string; day: number }>(
    sql`SELECT DISTINCT currency, (due_on - DATE '1970-01-01')::INTEGER AS day FROM ${payouts}`,
  );
  const ends = starts.map(({ day, currency }) => businessDaysAfter(day, businessDays, currency));
  return session.materialize(sql`
    WITH "window" AS (
      SELECT unnest(${starts.map(({ currency }) => currency)}::VARCHAR[]) AS currency,
        DATE '1970-01-01' + unnest(${starts.map(({ day }) => day)}::INTEGER[]) AS due_on,
        DATE '1970-01-01' + unnest(${ends}::INTEGER[]) AS expected_by
    )
    SELECT *, row_number() OVER () AS number FROM ${payouts} JOIN "window" USING (currency, due_on)`);
}

/** A short number, such as a batch's, or a date, turns up in any text. */
const asReference = (text: Sql): Sql =>
  sql`CASE WHEN NOT regexp_full_match(${text}, '[0-9]{1,5}|[0-9]{4}-[0-9-]{5}') THEN ${wordHash(text)} END`;

/**
 * Each payout with its credit at the bank: by reference, or else by exact amount within its window.
 * An amount alone does not match a credit whose text points elsewhere: one that has a sender and does not name the
 * processor. A shop can choose the text of its payouts, so a sender is the processor too if it has quoted a payout, or
 * has sent the amounts of several.
 * A pair stands only if neither side has another candidate. A payout that failed is often sent again for the same
 * amount, so it claims no credit by amount.
 */
export function deposits(payouts: Relation, credits: Relation, cutoff: bigint, timezone: string): Relation {
  const dayOf = (micros: bigint): Sql => sql`timezone(${timezone}, timezone('UTC', ${timestamp(micros)}))::DATE`;
  return sql`
    WITH credit AS MATERIALIZED (
      SELECT credit_id, day, currency, amount_minor, words, max(processors) AS processors, max(sender) AS sender
      FROM ${credits} WHERE day <= ${dayOf(cutoff - 1n)} GROUP BY ALL
    ),
    quoting AS (
      SELECT DISTINCT number, credit_id, named.currency = quoted.currency AND named.amount_minor = quoted.amount_minor AS is_exact
      FROM (SELECT *, unnest([${asReference(sql`payout_id`)}, ${asReference(sql`reference`)}]) AS word FROM ${payouts}) AS named
      JOIN (SELECT *, unnest(words) AS word FROM credit) AS quoted USING (word)
    ),
    by_reference AS MATERIALIZED (
      SELECT number, credit_id, 'reference' AS matched_by FROM quoting
      QUALIFY is_exact OR NOT (bool_or(is_exact) OVER (PARTITION BY number) OR bool_or(is_exact) OVER (PARTITION BY credit_id))
    ),
    same_amount AS MATERIALIZED (
      SELECT number, credit_id, processor, amount_minor, processors, sender
      FROM (FROM ${payouts} ANTI JOIN by_reference USING (number) WHERE NOT has_failed) AS payout
      JOIN (FROM credit ANTI JOIN quoting USING (credit_id)) AS free USING (currency, amount_minor)
      WHERE day BETWEEN sent_on AND expected_by
    ),
    known_sender AS (
      SELECT processor, sender FROM by_reference JOIN ${payouts} USING (number) JOIN credit USING (credit_id)
      UNION
      SELECT processor, sender FROM same_amount GROUP BY ALL HAVING count(DISTINCT amount_minor) > 1
    ),
    by_amount AS (
      SELECT number, credit_id, 'amount' AS matched_by FROM same_amount
      WHERE list_contains(processors, processor) OR (processors = [] AND (
        sender IS NULL
        OR EXISTS (FROM known_sender AS known WHERE known.processor = same_amount.processor AND known.sender = same_amount.sender)
      ))
    ),
    candidate AS (
      SELECT *, count(*) OVER (PARTITION BY credit_id) AS claims FROM (FROM by_reference UNION ALL FROM by_amount)
    ),
    choice AS (
      SELECT number, count(*) AS candidates, min(matched_by) AS matched_by,
        if(count(*) = 1 AND max(claims) = 1, min(credit_id), NULL) AS credit_id
      FROM candidate GROUP BY number
    )
    SELECT processor, account, payout_id, reference, payout.currency, payout.amount_minor, due_on, expected_by,
      CASE
        WHEN credit_id IS NOT NULL             THEN 'matched'
        WHEN candidates IS NOT NULL            THEN 'ambiguous'
        WHEN has_failed                        THEN 'failed'
        WHEN expected_by >= ${dayOf(cutoff)} THEN 'in_transit'
        ELSE 'missing'
      END AS status,
      if(credit_id IS NULL, NULL, matched_by) AS matched_by, coalesce(candidates, 0) AS candidates,
      credit_id, day AS credited_on, credit.currency AS credited_currency, credit.amount_minor AS credited_minor,
      if(credit.currency = payout.currency, payout.amount_minor - credit.amount_minor, NULL) AS difference_minor
    FROM ${payouts} AS payout LEFT JOIN choice USING (number) LEFT JOIN credit USING (credit_id)`;
}
