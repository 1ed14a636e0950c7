// What the matching reads: the payouts, and the few lines that could have to do with one.
import { type Relation, type Sql, sql } from '../../../../core/sql.js';
import { plainWord, wordHash } from '../credits.js';
import { dayNumber } from '../days.js';

/** Payouts with a `number`, which counts them in the order of their due days. */
export const numberedPayouts = (payouts: Relation): Relation => sql`
  SELECT *, (row_number() OVER (
    ORDER BY due_on, sent_on, processor, account, payout_id, currency, amount_minor, reference, has_failed
  ) - 1)::INTEGER AS number
  FROM ${payouts}`;

export const payoutsToMatch = (payouts: Relation): Relation => sql`
  SELECT number, processor, currency, amount_minor AS amount, ${dayNumber(sql`sent_on`)} AS "sentOn",
    ${dayNumber(sql`due_on`)} AS "dueOn", has_failed AS "hasFailed"
  FROM ${payouts} ORDER BY number`;

/** A short number, such as a batch's, or a date, turns up in any text. */
const isReference = (text: Sql): Sql =>
  sql`NOT regexp_full_match(${plainWord(text)}, '[0-9]{0,5}') AND NOT regexp_full_match(${text}, '[0-9]{4}-[0-9-]{5}')`;

/** A longer number could still be a stranger's invoice, or a day such as 20260115. */
const couldBeChance = (text: Sql): Sql => sql`regexp_full_match(${plainWord(text)}, '[0-9]{1,9}')`;

/** Such a number quotes the payout only if the line names nobody else, or is within a tenth of the payout's amount. */
const BEARS_IT_OUT = sql`
  list_contains(processors, processor) OR sender IS NULL OR 10 * abs(abs(amount_minor) - size) <= size`;

/** A reference that more payouts than this share is the shop's own text, and tells none of them apart. */
const MOST_SHARING = 20;

/** The lines that quote a payout, name a processor or have a payout's amount, and all others from the same senders. */
export const linesToMatch = (lines: Relation, payouts: Relation): Relation => sql`
  WITH reference AS (
    SELECT number, processor, abs(amount_minor) AS size, ${wordHash(sql`text`)} AS word,
      ${couldBeChance(sql`text`)} AS could_be_chance
    FROM (SELECT *, unnest([payout_id, reference]) AS text FROM ${payouts}) WHERE ${isReference(sql`text`)}
    QUALIFY count(*) OVER (PARTITION BY word) <= ${MOST_SHARING}
  ),
  quoting AS (
    SELECT line_id, list_sort(list(DISTINCT number)) AS quoted
    FROM (SELECT line_id, amount_minor, processors, sender, unnest(words) AS word FROM ${lines}) JOIN reference USING (word)
    WHERE NOT could_be_chance OR ${BEARS_IT_OUT} GROUP BY line_id
  ),
  judged AS MATERIALIZED (
    SELECT line_id, account, booked_on, currency, amount_minor, is_reversal, processors, sender, quoted,
      quoted IS NOT NULL OR processors <> [] OR abs(amount_minor) IN (SELECT abs(amount_minor) FROM ${payouts}) AS has_a_clue
    FROM ${lines} LEFT JOIN quoting USING (line_id) WHERE amount_minor <> 0
  )
  SELECT line_id AS id, account, ${dayNumber(sql`booked_on`)} AS day, currency, amount_minor AS amount,
    coalesce(is_reversal, false) AS "isReversal", coalesce(quoted, []) AS quoted, processors, sender
  FROM judged WHERE has_a_clue OR is_reversal OR sender IN (SELECT sender FROM judged WHERE has_a_clue)
  ORDER BY booked_on, line_id`;
