// A download that ends before the cutoff is one break. What it would have settled waits, and is counted under it.
import { formatDay } from '../../../../core/days.js';
import { emptyRelation, type Relation, relationOf, sql, timestamp, unionAll } from '../../../../core/sql.js';
import { BY_TRANSFER, GATEWAYS, NO_TRANSFER } from '../../../../sources/payment-methods.js';
import { dateOf } from '../../../bank/rules/days.js';
import { FROM_THE_BANK } from '../../../rules/exports/matched.js';
import { DEFAULT_TERMS_DAYS } from '../../../terms.js';
import { PAYOUT_SUBJECT } from '../settlement.js';
import {
  type Circumstances,
  DOWNLOAD_SOURCE,
  downloadOf,
  excusing,
  hasFiles,
  type Reach,
  THE_BANK,
  THE_ORDERS,
} from './model.js';

/** A payment comes a little after its order, so the last orders before a file's end may have been paid after it. */
const CHECKOUT = sql`INTERVAL 10 MINUTES`;
/** A sender that takes a smaller share of a payment method's orders is not where that method's money is expected. */
const LEAST_SHARE = 0.1;

/** A refund has no date in the shop. It is expected in the missing days unless this share of refunds come sooner. */
const USUAL_REFUNDS = 0.75;
const FEWEST_REFUNDS = 10;
/** Buyers may commonly return goods for this long, whatever a short history shows. */
const RETURN_PERIOD = sql`INTERVAL 14 DAYS`;

const REACH = { sender: 'VARCHAR', hasFiles: 'BOOLEAN', lack: 'VARCHAR', end: 'BIGINT', lastDay: 'INTEGER' };

const lackOf = (reach: Reach): string =>
  hasFiles(reach)
    ? `The files of ${reach.name} end on ${formatDay(reach.lastDay)}.`
    : `No file of ${reach.name} is among the inputs.`;

export function reachRows(reaches: readonly Reach[]): Relation {
  const rows = reaches.map((reach) => ({ ...reach, days: null, hasFiles: hasFiles(reach), lack: lackOf(reach) }));
  return sql`
    SELECT sender, lack, "hasFiles" AS has_files, make_timestamp("end") AS ends_at, ${dateOf(sql`"lastDay"`)} AS ends_on
    FROM ${relationOf(REACH, rows)}`;
}

export const IS_BY_TRANSFER = sql`regexp_matches(method, ${BY_TRANSFER.source}) AND NOT regexp_matches(method, ${NO_TRANSFER.source})`;

/** The gateways, and the bank, through which the shop shows at least so many of the owing orders as paid. */
export const claimedSenders = ({ owing }: Circumstances, fewest: number): Relation => sql`
  SELECT CASE WHEN gateway IN ${GATEWAYS} THEN gateway WHEN ${IS_BY_TRANSFER} THEN ${THE_BANK} END AS sender
  FROM ${owing} WHERE is_awaited IS FALSE AND kind = 'unpaid' GROUP BY ALL HAVING count(*) >= ${fewest} ORDER BY ALL`;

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
  SELECT owing.*, sender, ends_at AS lacks_from, is_awaited IS FALSE AND coalesce(paid_at, since) > ends_at AS is_paid_since
  FROM ${owing} AS owing, ${reaches}
  WHERE is_awaited IS NOT TRUE AND (
    coalesce(paid_at, since) > ends_at - ${CHECKOUT} AND (kind = 'unpaid' OR coalesce(paid_at, since) > ends_at)
    OR kind = 'unpaid' AND paid_at IS NULL AND sender NOT IN ${GATEWAYS} AND since > ends_at - to_days(${DEFAULT_TERMS_DAYS})
  )`;

/** Each order once, with the `sender` that its payment method points to. Of several, the earliest `lacks_from` counts. */
export const waitingOrders = (orders: Relation, reaches: Relation, usual: Relation): Relation => sql`
  FROM ${orders}
  WHERE CASE
    WHEN gateway IN (SELECT sender FROM ${reaches} WHERE has_files) THEN gateway = sender
    WHEN method IN (SELECT method FROM ${usual}) THEN (method, sender) IN (SELECT (method, sender) FROM ${usual})
    ELSE gateway = sender OR sender = ${THE_BANK} AND ${IS_BY_TRANSFER}
  END
  QUALIFY 1 = row_number() OVER (PARTITION BY subject ORDER BY lacks_from, sender)`;

/** A processor's later payouts, and its last batch, which may be cut short. */
export function waitingMoney({ breaks, batches, processorCredits }: Circumstances, reaches: Relation): Relation[] {
  if (!batches || !processorCredits) return [];
  const credits = sql`
    SELECT source, subject, sender, false
    FROM ${breaks} JOIN ${processorCredits} ON source = 'bank' AND subject = line_id
    JOIN ${reaches} ON sender = processor AND booked_on > ends_on`;
  const lastBatches = sql`
    SELECT ${PAYOUT_SUBJECT} AS subject, processor AS sender FROM ${batches} WHERE status = 'unstated'
    QUALIFY last_posted_at = max(last_posted_at) OVER (PARTITION BY processor, account, currency)`;
  const cutShort = sql`
    SELECT source, subject, sender, false FROM ${breaks} JOIN ${lastBatches} USING (subject) WHERE kind = 'payout_differs'`;
  return [credits, cutShort];
}

/** How long after its payment a refund has usually come, as `lag`. It is null where there are too few to tell. */
export const usualRefundLag = (refunds: Relation, captures: Relation): Relation => sql`
  SELECT if(count(*) >= ${FEWEST_REFUNDS}, quantile_disc(refund.posted_at - capture.posted_at, ${USUAL_REFUNDS}), NULL) AS lag
  FROM ${refunds} AS refund JOIN ${captures} AS capture ON capture.record_id = refund.parent_id`;

/** The unconfirmed refunds that wait. That of an order which was long past the usual time for a refund stays open. */
export const waitingRefunds = (unconfirmed: Relation, reaches: Relation, usualLag: Relation): Relation => sql`
  SELECT source, subject, sender, false FROM ${unconfirmed} JOIN ${reaches} ON sender = parent_id, ${usualLag}
  WHERE (since < ends_at - lag AND since < ends_at - ${RETURN_PERIOD}) IS NOT TRUE`;

/** `candidates` have a `sender`, and `reaches` are those that end early. */
export const waitingForFiles = (candidates: Relation, reaches: Relation): Relation =>
  excusing(sql`FROM ${candidates} JOIN ${reaches} USING (sender)`, 'waiting', sql`lack`, downloadOf(sql`sender`));

/**
 * One break for each sender that something waits for, with its `why`. Its amount is in the currency of most of that.
 * A processor's payouts are the money of the orders over again, so only the larger of the two sums counts.
 */
export function downloadBreaks(breaks: Relation, excuses: Relation, reaches: Relation, cutoff: bigint): Relation {
  const sumWhere = (isPayout: boolean) => sql`coalesce(sum(amount_minor) FILTER (is_paid_out = ${isPayout}), 0)`;
  return sql`
    WITH waiting AS (
      SELECT *, source IN ('bank', 'payout') AND sender NOT IN ${[THE_BANK, THE_ORDERS]} AS is_paid_out
      FROM ${breaks} JOIN ${excuses} USING (source, subject) JOIN ${reaches} ON waits_for = ${downloadOf(sql`sender`)}
    ),
    by_currency AS (
      SELECT sender, currency, count(*) AS records, greatest(${sumWhere(true)}, ${sumWhere(false)})::BIGINT AS minor,
        min(if(has_files AND why = lack AND kind <> 'payout_waiting', ends_at, since)) AS since, list(DISTINCT why) AS whys
      FROM waiting GROUP BY ALL
    ),
    total AS (
      SELECT sender, max((records, currency, minor)) AS main, sum(records) AS records, min(since) AS since,
        array_to_string(list_sort(list_distinct(flatten(list(whys)))), ' ') AS why,
        string_agg(concat(minor, currency), ' ' ORDER BY currency) AS sums
      FROM by_currency GROUP BY sender
    )
    SELECT ${DOWNLOAD_SOURCE} AS source, sender AS subject, 'download_incomplete' AS kind, NULL::VARCHAR AS parent_id,
      main[2] AS currency, main[3] AS amount_minor, least(since, ${timestamp(cutoff)}) AS since,
      concat_ws(' ', records, sums) AS figures, why
    FROM total`;
}

/** What may wait for a sender. */
export const allWaiting = (parts: readonly Relation[]): Relation =>
  unionAll([
    emptyRelation({ source: 'VARCHAR', subject: 'VARCHAR', sender: 'VARCHAR', is_paid_since: 'BOOLEAN' }),
    ...parts,
  ]);
