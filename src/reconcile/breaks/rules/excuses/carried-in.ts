// Money that is shown to belong before the books began. Most of it is shown by an absence: files that are whole from the
// first day lack its order, its payment or its rows. So each such rule needs the files in question to begin in time.
import { addBusinessDays } from '../../../../core/calendars.js';
import { type Relation, type Sql, sql, timestamp, unionAll } from '../../../../core/sql.js';
import { dateOf } from '../../../bank/rules/days.js';
import { PAYOUT_SUBJECT } from '../settlement.js';
import { type Circumstances, excusing } from './model.js';

export interface Beginning {
  /** The first day of the books, and the UTC microseconds at which it began. */
  day: number;
  time: bigint;
  /** Whether the orders begin in time, and the processors whose files do. The captures feed is the processor `''`. */
  hasOrders: boolean;
  processors: readonly string[];
  bankWindow: number;
}

/** Cards can be disputed for about this long, and few shops refund later. */
const REFUND_DAYS = 120;
/** A monthly payout can hold rows of this age. */
const BATCH_DAYS = 45;
/** Payments take different times to be paid out, so for this long any payout can hold earlier ones. */
const MIXED_BATCH_DAYS = 7;
/** A number that is further before the first order's is not of the same series. */
const EARLIER_NUMBERS = 5000;

const carrying = (breaks: Relation, why: string): Relation => excusing(breaks, 'carried_in', why);

const isWithin = (time: Sql, days: number, beginning: Beginning): Sql =>
  sql`${time} < ${timestamp(beginning.time)} + to_days(${days})`;

const isWhole = (processor: Sql, { processors }: Beginning): Sql =>
  sql`list_contains(${processors}::VARCHAR[], coalesce(${processor}, ''))`;

/** What lacks its other half, and is itself dated before the books. An order that was then still owed stays owed. */
function datedEarlier({ breaks, owing }: Circumstances, { time }: Beginning): Relation {
  const halves = ['missing_order', 'missing_capture', 'unmatched_reversal', 'unexplained_credit', 'payout_waiting'];
  const isEarlier = sql`since < ${timestamp(time)}`;
  const earlier = sql`
    SELECT source, subject FROM ${breaks} WHERE kind IN ${halves} AND ${isEarlier}
    UNION ALL
    SELECT source, subject FROM ${owing}
    WHERE kind = 'unpaid' AND ${isEarlier} AND is_awaited IS NOT TRUE AND (paid_at >= ${timestamp(time)}) IS NOT TRUE`;
  return carrying(earlier, 'It is dated before the books began.');
}

const stemOf = (name: Sql): Sql => sql`regexp_replace(${name}, '[0-9]+$', '')`;
const serialOf = (name: Sql): Sql => sql`try_cast(regexp_extract(${name}, '[0-9]+$') AS BIGINT)`;

/** Each id and number of an order, and whether the order is of the books. */
const orderNames = ({ deliveries }: Circumstances, { time }: Beginning): Relation => sql`
  SELECT unnest([record_id, alias]) AS name, posted_at >= ${timestamp(time)} AS is_in_books
  FROM ${deliveries.order} WHERE kind = 'order'`;

/** Those of some rows whose `name` counts up to the first order of its series. */
const numberedEarlier = (rows: Relation, names: Relation): Relation => sql`
  FROM ${rows} AS named
  SEMI JOIN (SELECT ${stemOf(sql`name`)} AS stem, min(${serialOf(sql`name`)}) AS first FROM ${names} GROUP BY ALL)
    ON stem = ${stemOf(sql`named.name`)} AND first - ${serialOf(sql`named.name`)} BETWEEN 1 AND ${EARLIER_NUMBERS}`;

function forEarlierOrders(known: Circumstances, beginning: Beginning): Relation {
  const payments = sql`
    SELECT source, subject, parent_id AS name FROM ${known.breaks} WHERE kind IN ('missing_order', 'unexplained_credit')`;
  const quoting = known.quotingEarlier
    ? [sql`FROM ${payments} SEMI JOIN ${known.quotingEarlier} USING (source, subject)`]
    : [];
  const earlier = unionAll([numberedEarlier(payments, orderNames(known, beginning)), ...quoting]);
  return carrying(earlier, 'It names an order from before the books began.');
}

/** Those of some rows, each with a `processor`, a `payment` and an order's `name`, that are about an earlier payment. */
function ofEarlierPayments(rows: Relation, known: Circumstances, beginning: Beginning): Relation {
  const payments = sql`SELECT unnest([record_id, payment_id, alias]) AS payment FROM ${known.deliveries.capture}`;
  return sql`
    WITH order_name AS NOT MATERIALIZED (${orderNames(known, beginning)}),
    orphan AS MATERIALIZED (
      FROM ${rows} ANTI JOIN ${payments} USING (payment) ANTI JOIN (FROM order_name WHERE is_in_books) USING (name)
      WHERE ${isWhole(sql`processor`, beginning)} AND ${isWithin(sql`since`, REFUND_DAYS, beginning)}
    )
    FROM orphan WHERE payment IS NOT NULL OR name IN (SELECT name FROM order_name)
    UNION ALL
    FROM ${numberedEarlier(sql`FROM orphan`, sql`FROM order_name`)}`;
}

function earlierRefunds(known: Circumstances, beginning: Beginning): Relation {
  const refunds = sql`
    SELECT source, subject, since, min(processor) AS processor, min(refund.parent_id) AS payment,
      min(coalesce(order_ref, order_name)) AS name
    FROM ${known.breaks} AS break JOIN ${known.deliveries.refund} AS refund ON record_id = subject
    WHERE break.kind = 'missing_capture' GROUP BY ALL`;
  return carrying(ofEarlierPayments(refunds, known, beginning), 'It refunds a payment from before the books began.');
}

function earlierDisputes(disputes: Relation, known: Circumstances, beginning: Beginning): Relation {
  const disputed = sql`
    SELECT 'dispute' AS source, concat_ws(':', processor, payment_id, currency) AS subject, posted_at AS since, processor,
      nullif(payment_id, order_ref) AS payment, order_ref AS name
    FROM ${disputes} WHERE status <> 'won'`;
  return carrying(ofEarlierPayments(disputed, known, beginning), 'It disputes a payment from before the books began.');
}

/** The batches that can have begun earlier: those up to the first with payments, and any before the first that adds up. */
const firstBatches = (batches: Relation, beginning: Beginning): Relation => sql`
  FROM ${batches} WHERE payout_id IS NOT NULL AND ${isWhole(sql`processor`, beginning)}
  WINDOW account AS (PARTITION BY processor, account, currency)
  QUALIFY ${isWithin(sql`last_posted_at`, BATCH_DAYS, beginning)}
      AND last_posted_at <= coalesce(min(last_posted_at) FILTER (gross_minor > 0) OVER account, 'infinity')
    OR ${isWithin(sql`last_posted_at`, MIXED_BATCH_DAYS, beginning)} AND status = 'differs'
      AND last_posted_at < coalesce(min(last_posted_at) FILTER (gross_minor > 0 AND status = 'closed') OVER account, 'infinity')`;

/** Rows that the files lack make a payout larger than its rows. One that is smaller has another cause. */
const earlierBatches = (batches: Relation, beginning: Beginning): Relation =>
  carrying(
    sql`
      SELECT 'batch' AS source, ${PAYOUT_SUBJECT} AS subject FROM ${firstBatches(batches, beginning)}
      WHERE status = 'differs' AND (difference_minor < 0 OR net_minor = 0)`,
    'The payout also holds payments from before the books began.',
  );

/**
 * A processor's credits up to its first payout in the files. Where a report states no payouts, that payout is only the
 * sum of the rows in the files, and the bank shows more than that.
 */
function earlierPayouts(known: Circumstances, beginning: Beginning): Relation[] {
  const { batches, deposits, processorCredits } = known;
  if (!batches || !deposits || !processorCredits) return [];
  const lastArrival = dateOf(sql`${addBusinessDays('target2', beginning.day, beginning.bankWindow)}`);
  const partial = sql`
    SELECT deposit.*, ${PAYOUT_SUBJECT} AS subject, 'payout' AS source FROM ${deposits} AS deposit
    WHERE subject IN (SELECT ${PAYOUT_SUBJECT} FROM ${firstBatches(batches, beginning)} WHERE status = 'unstated')`;
  const credits = sql`
    WITH first AS (
      SELECT processor, currency, min(coalesce(credited_on, expected_by)) AS arrived_on FROM ${deposits} GROUP BY ALL
    ),
    first_partial AS (
      SELECT processor, currency, min(coalesce(credited_on, due_on + 1)) AS partial_on FROM ${partial} GROUP BY ALL
    )
    SELECT source, subject, processor, currency, amount_minor, booked_on
    FROM ${known.breaks} JOIN ${processorCredits} ON source = 'bank' AND subject = line_id
    LEFT JOIN first USING (processor, currency) LEFT JOIN first_partial USING (processor, currency)
    WHERE ${isWhole(sql`processor`, beginning)} AND booked_on <= least(arrived_on, greatest(${lastArrival}, partial_on))`;
  const credited = sql`
    FROM ${partial} AS payout
    WHERE status = 'differs' AND difference_minor < 0 OR status = 'missing' AND EXISTS (
      FROM ${credits} AS credit
      WHERE (credit.processor, credit.currency) = (payout.processor, payout.currency)
        AND booked_on >= due_on AND credit.amount_minor > payout.amount_minor
    )`;
  return [
    carrying(credits, 'It is a payout of payments from before the books began.'),
    carrying(credited, 'The payout also holds payments from before the books began.'),
  ];
}

/** `sources` are those that the breaks have. A rule about another source is left out, which spares planning it. */
export function carriedIn(known: Circumstances, beginning: Beginning, sources: readonly string[]): Relation {
  const { disputes, batches } = known;
  const has = (source: string): boolean => sources.includes(source);
  return unionAll([
    datedEarlier(known, beginning),
    ...(beginning.hasOrders ? [forEarlierOrders(known, beginning)] : []),
    ...(has('refund') ? [earlierRefunds(known, beginning)] : []),
    ...(disputes && has('dispute') ? [earlierDisputes(disputes, known, beginning)] : []),
    ...(batches && has('batch') ? [earlierBatches(batches, beginning)] : []),
    ...(has('bank') || has('payout') ? earlierPayouts(known, beginning) : []),
  ]);
}
