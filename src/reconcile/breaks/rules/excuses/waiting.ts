// A download that ends before the cutoff is one break. What it would have settled waits, and is counted under it.
import { type Relation, sql, timestamp, unionAll } from '../../../../core/sql.js';
import { relationOf } from '../../../../duckdb/rows.js';
import { BY_TRANSFER, GATEWAYS, NO_TRANSFER } from '../../../../sources/payment-methods.js';
import { GAP_SUBJECT } from '../../../bank/rules/breaks.js';
import { dateOf } from '../../../bank/rules/days.js';
import { FROM_THE_BANK } from '../../../rules/exports/matched.js';
import { DEFAULT_TERMS_DAYS } from '../../../terms.js';
import { PAYOUT_SUBJECT } from '../settlement.js';
import { type Circumstances, DOWNLOAD_SOURCE, excusing, type Reach, THE_BANK } from './model.js';

/** A payment comes a little after its order, so the last orders before a file's end may have been paid after it. */
const CHECKOUT = sql`INTERVAL 10 MINUTES`;
/** A sender that takes a smaller share of a payment method's orders is not where that method's money is expected. */
const LEAST_SHARE = 0.1;

const REACH = { sender: 'VARCHAR', name: 'VARCHAR', end: 'BIGINT', lastDay: 'INTEGER' };

export const reachRows = (reaches: readonly Reach[]): Relation => sql`
  SELECT sender, name, make_timestamp("end") AS ends_at, ${dateOf(sql`"lastDay"`)} AS ends_on
  FROM ${relationOf(
    REACH,
    reaches.map(({ sender, name, end, lastDay }) => ({ sender, name, end, lastDay })),
  )}`;

/** Who has brought the money of each payment `method` so far. Shops name their methods as they like, such as "Card". */
export const usualSenders = (captures: Relation, deliveries: Relation, orderEntries: Relation): Relation => sql`
  WITH brought AS (
    SELECT record_id, if(report = ${FROM_THE_BANK}, ${THE_BANK}, processor) AS sender FROM ${deliveries}
  ),
  chosen AS (SELECT DISTINCT record_id AS parent_id, payment_method FROM ${orderEntries} WHERE kind = 'order')
  SELECT coalesce(payment_method, '') AS method, sender
  FROM ${captures} JOIN brought USING (record_id) LEFT JOIN chosen USING (parent_id)
  WHERE status = 'attributed' GROUP BY method, sender
  QUALIFY count(*) >= ${LEAST_SHARE} * sum(count(*)) OVER (PARTITION BY method)`;

/**
 * The orders that can have been paid after a sender's files end, each with that `sender`. `is_paid_since` says that the
 * shop shows as much. A transfer or cash on delivery comes days after its order, so without a time it is only possible.
 */
export const ordersAfterEnds = ({ owing }: Circumstances, reaches: Relation): Relation => sql`
  SELECT owing.*, sender, ends_at, is_awaited IS FALSE AND coalesce(paid_at, since) > ends_at AS is_paid_since
  FROM ${owing} AS owing, ${reaches}
  WHERE is_awaited IS NOT TRUE AND (
    coalesce(paid_at, since) > ends_at - ${CHECKOUT} AND (kind = 'unpaid' OR coalesce(paid_at, since) > ends_at)
    OR kind = 'unpaid' AND paid_at IS NULL AND sender NOT IN ${GATEWAYS} AND since > ends_at - to_days(${DEFAULT_TERMS_DAYS})
  )`;

/** Each of those orders once, with the sender that its payment method points to. */
export const waitingOrders = (orders: Relation, reaches: Relation, usual: Relation): Relation => sql`
  SELECT source, subject, sender, is_paid_since FROM ${orders}
  WHERE CASE
    WHEN gateway IN (SELECT sender FROM ${reaches}) THEN gateway = sender
    WHEN method IN (SELECT method FROM ${usual}) THEN (method, sender) IN (SELECT (method, sender) FROM ${usual})
    ELSE sender = ${THE_BANK} AND regexp_matches(method, ${BY_TRANSFER.source}) AND NOT regexp_matches(method, ${NO_TRANSFER.source})
  END
  QUALIFY 1 = row_number() OVER (PARTITION BY subject ORDER BY ends_at, sender)`;

/** The refunds that only a processor's later rows could confirm, its later payouts, and a last batch that is cut short. */
export function waitingMoney(known: Circumstances, reaches: Relation): Relation[] {
  const { breaks, batches, processorCredits } = known;
  const refunds = sql`
    SELECT source, subject, sender, false FROM ${breaks} JOIN ${reaches} ON sender = parent_id WHERE kind = 'refund_unconfirmed'`;
  if (!batches || !processorCredits) return [refunds];
  const credits = sql`
    SELECT source, subject, sender, false
    FROM ${breaks} JOIN ${processorCredits} ON source = 'bank' AND subject = line_id
    JOIN ${reaches} ON sender = processor AND booked_on > ends_on`;
  const lastBatches = sql`
    SELECT ${PAYOUT_SUBJECT} AS subject, processor AS sender FROM ${batches} WHERE status = 'unstated'
    QUALIFY last_posted_at = max(last_posted_at) OVER (PARTITION BY processor, account, currency)`;
  const cutShort = sql`
    SELECT source, subject, sender, false FROM ${breaks} JOIN ${lastBatches} USING (subject) WHERE kind = 'payout_differs'`;
  return [refunds, credits, cutShort];
}

/** The payouts whose days no statement covers. Where a statement is known to be missing, that is their break. */
export function waitingPayouts({ breaks, gaps }: Circumstances, deposits: Relation): Relation {
  const payouts = sql`
    SELECT 'payout' AS source, ${PAYOUT_SUBJECT} AS subject, currency, due_on, expected_by FROM ${deposits}
    WHERE status = 'waiting' AND subject IN (SELECT subject FROM ${breaks} WHERE kind = 'payout_waiting')`;
  const gap = gaps
    ? sql`(
      SELECT min('balance:' || ${GAP_SUBJECT}) FROM ${gaps} AS gap
      WHERE gap.currency = payout.currency AND first_day <= expected_by AND due_on <= last_day
    )`
    : null;
  const why = sql`concat('No statement in ', currency, ' covers the days from ', due_on, ' to ', expected_by, '.')`;
  const waitsFor = sql`coalesce(${gap}, ${`${DOWNLOAD_SOURCE}:${THE_BANK}`})`;
  return excusing(sql`FROM ${payouts} AS payout`, 'waiting', why, waitsFor);
}

const ENDS_ON = sql`concat('The files of ', name, ' end on ', ends_on, '.')`;

/** `candidates` have a `sender`, and `reaches` are those that end early. */
export const waitingForFiles = (candidates: Relation, reaches: Relation): Relation =>
  excusing(
    sql`FROM ${candidates} JOIN ${reaches} USING (sender)`,
    'waiting',
    ENDS_ON,
    sql`(${DOWNLOAD_SOURCE} || ':' || sender)`,
  );

/**
 * One break for each sender that something waits for, with its `why`. Its amount is in the currency of most of that.
 * A processor's payouts are the money of the orders over again, so only the larger of the two sums counts.
 */
export function downloadBreaks({ breaks, cutoff }: Circumstances, excuses: Relation, reaches: Relation): Relation {
  const sumWhere = (isPayout: boolean) => sql`coalesce(sum(amount_minor) FILTER (is_paid_out = ${isPayout}), 0)`;
  return sql`
    WITH waiting AS (
      SELECT *, source IN ('bank', 'payout') AND sender <> ${THE_BANK} AS is_paid_out
      FROM ${breaks} JOIN ${excuses} USING (source, subject) JOIN ${reaches} ON waits_for = ${DOWNLOAD_SOURCE} || ':' || sender
    ),
    by_currency AS (
      SELECT sender, currency, count(*) AS records, greatest(${sumWhere(true)}, ${sumWhere(false)})::BIGINT AS minor,
        min(if(kind = 'payout_waiting', least(since, ends_at), ends_at)) AS since,
        min(why) FILTER (kind = 'payout_waiting' AND since < ends_at - INTERVAL 14 DAYS) AS earlier_why
      FROM waiting GROUP BY ALL
    ),
    total AS (
      SELECT sender, max((records, currency, minor)) AS main, sum(records) AS records, min(since) AS since,
        min(earlier_why) AS earlier_why, string_agg(concat(minor, currency), ' ' ORDER BY currency) AS sums
      FROM by_currency GROUP BY sender
    )
    SELECT ${DOWNLOAD_SOURCE} AS source, sender AS subject, 'download_incomplete' AS kind, NULL::VARCHAR AS parent_id,
      main[2] AS currency, main[3] AS amount_minor, least(since, ${timestamp(cutoff)}) AS since,
      concat_ws(' ', records, sums) AS figures, coalesce(earlier_why, ${ENDS_ON}) AS why
    FROM total JOIN ${reaches} USING (sender)`;
}

export const allWaiting = (orders: Relation | undefined, others: readonly Relation[]): Relation =>
  sql`FROM ${unionAll(orders ? [orders, ...others] : others)} AS waiting(source, subject, sender, is_paid_since)`;
