import { type Relation, type Sql, sql } from '../../../core/sql.js';
import { IS_SECOND_HAND } from './overlap.js';
import { counted } from './revisions.js';

type MoneyFeed = 'capture' | 'refund';

const isPartial = sql`reversal.kind = 'partial_capture_reversal'`;

/** Which record each reversal undoes: the one that it names, or else an earlier one of its payment and amount. */
function undoings(records: Relation, feed: MoneyFeed): Relation {
  const payment = feed === 'capture' ? sql`payment_id` : sql`coalesce(parent_id, order_ref)`;
  const alike = sql`${payment}, currency, amount_minor`;
  const turnAmong = (group: Sql): Sql => sql`row_number() OVER (PARTITION BY ${group} ORDER BY posted_at, record_id)`;
  return sql`
    WITH named AS (
      SELECT DISTINCT reversal.record_id AS reversal_id, target.record_id AS target_id
      FROM reversal JOIN ${records} AS target ON target.record_id = reversal.undoes AND target.kind = ${feed}
      WHERE NOT ${isPartial} OR target.currency = reversal.currency
    ),
    -- Two reports give one reversal different ids, so each counts its own turns.
    nameless AS (
      SELECT *, ${payment} AS payment, ${turnAmong(sql`report, ${alike}`)} AS turn
      FROM reversal ANTI JOIN named ON reversal_id = record_id WHERE NOT ${isPartial}
    ),
    candidate AS (
      SELECT record_id, currency, amount_minor, posted_at, ${payment} AS payment, ${turnAmong(alike)} AS turn
      FROM ${counted(records, [feed])} ANTI JOIN named ON target_id = record_id
      WHERE ${payment} IN (SELECT payment FROM nameless) AND (${IS_SECOND_HAND}) IS NOT TRUE
    )
    FROM named
    UNION ALL
    SELECT nameless.record_id, candidate.record_id
    FROM nameless JOIN candidate USING (payment, currency, amount_minor, turn)
    WHERE candidate.posted_at <= nameless.posted_at`;
}

/** The reversals, which never count themselves, and the records that they cancel or reduce. */
export const reversed = (records: Relation, feed: MoneyFeed): Relation => sql`
  WITH reversal AS MATERIALIZED (${counted(records, [`${feed}_reversal`, 'partial_capture_reversal'])}),
  undoing AS MATERIALIZED (${undoings(records, feed)}),
  remainder AS (
    SELECT target.record_id,
      target.amount_minor - sum(if(${isPartial}, reversal.amount_minor, target.amount_minor)) AS minor
    FROM undoing
    JOIN reversal ON reversal.record_id = reversal_id
    JOIN ${counted(records)} AS target ON target.record_id = target_id
    -- A failed attempt may be made again under its id, and other reports give a partial capture net already.
    WHERE (target.state_at > reversal.state_at) IS NOT TRUE AND (NOT ${isPartial} OR target.report = reversal.report)
    GROUP BY target.record_id, target.amount_minor
  )
  SELECT * REPLACE (if(record_id IN (SELECT reversal_id FROM undoing), 'applied', 'unmatched_reversal') AS left_out)
  FROM reversal
  UNION ALL
  SELECT record.* REPLACE (
    if(minor > 0, minor, amount_minor)::BIGINT AS amount_minor, if(minor > 0, NULL, 'reversed') AS left_out
  )
  FROM ${records} AS record JOIN remainder USING (record_id)`;

/** Change lessens the payment that it was given on: the nearest in time that is larger, of its order and gateway. */
export const netOfChange = (captures: Relation): Relation => sql`
  WITH change AS MATERIALIZED (${counted(captures, ['change'])}),
  given AS MATERIALIZED (
    SELECT change.record_id AS change_id, payment.record_id, change.amount_minor
    FROM change JOIN ${counted(captures, ['capture'])} AS payment USING (parent_id, gateway, currency)
    WHERE payment.amount_minor > change.amount_minor
    QUALIFY 1 = row_number() OVER (
      PARTITION BY change.record_id
      ORDER BY abs(epoch_us(change.posted_at) - epoch_us(payment.posted_at)), payment.record_id
    )
  ),
  handed_back AS (SELECT record_id, sum(amount_minor) AS minor FROM given GROUP BY record_id)
  SELECT * REPLACE (if(record_id IN (SELECT change_id FROM given), 'applied', 'unmatched_reversal') AS left_out)
  FROM change
  UNION ALL
  SELECT payment.* REPLACE (
    if(amount_minor > minor, amount_minor - minor, amount_minor)::BIGINT AS amount_minor,
    if(amount_minor > minor, NULL, 'reversed') AS left_out
  )
  FROM ${captures} AS payment JOIN handed_back USING (record_id)`;
