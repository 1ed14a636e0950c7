import { type Relation, type Sql, sql } from '../../../core/sql.js';
import { CANCELLATIONS, FINAL_STATES, RUNNING_TOTALS } from '../../../sources/layouts/layout.js';
import { type Report, reportsThat } from '../../../sources/layouts/source.js';
import { PAYLOAD } from '../deliveries.js';
import { isOneOf } from './entries.js';

/** Every processor's lifecycle: money is first awaited, then it counts, and then it may still fail. */
export const STAGE = sql`CASE WHEN state IS NULL THEN 1 WHEN ${isOneOf(sql`state`, FINAL_STATES)} THEN 2 ELSE 0 END`;

const RUNNING_TOTAL = sql`if(${isOneOf(sql`kind`, [...RUNNING_TOTALS, ...CANCELLATIONS])}, amount_minor, 0)`;

/** Bookings of different amounts do not revise each other, so under one id they conflict. */
const bookedAmount = (reports: readonly Report[]): Sql =>
  sql`if(${isOneOf(sql`report`, reportsThat(reports, 'isJournal'))}, amount_minor, 0)`;

/** An export that a spreadsheet has saved has lost its seconds, and is no conflict beside the original. */
const COMPARED_TIME = sql`coalesce(state_at, if(report IS NULL, posted_at, date_trunc('minute', posted_at)))`;

/** How far from the cutoff the time lies that a row's export describes. */
export const distanceFrom = (cutoff: bigint): Sql => sql`abs(epoch_us(as_of) - ${cutoff})`;

/** Deliveries, each taken as a record of its own. */
export const asRecords = (deliveries: Relation): Relation => sql`
  SELECT * EXCLUDE (record_number, fault, state), 1::BIGINT AS deliveries, state AS left_out FROM ${deliveries}`;

/** The records that were delivered once, in a state that does not count. */
export const leftOutByState = (eligible: Relation, repeated: Relation): Relation =>
  sql`FROM ${asRecords(eligible)} ANTI JOIN ${repeated} USING (record_id) WHERE left_out IS NOT NULL`;

/**
 * The newest versions of each id. Within one report, the newest has the latest time of its state, then the latest stage,
 * then the greatest running total; for an order, it is in the export nearest to the cutoff. Between reports, it has the
 * latest stage, and then comes from the most detailed report.
 */
const newestVersions = (deliveries: Relation, cutoff: bigint, reports: readonly Report[]): Relation => sql`
  WITH latest AS (
    FROM ${deliveries}
    QUALIFY 1 = rank() OVER (
      PARTITION BY record_id, report, state_at IS NULL, ${bookedAmount(reports)}
      ORDER BY if(kind = 'order', ${distanceFrom(cutoff)}, NULL), state_at DESC, ${STAGE} DESC, ${RUNNING_TOTAL} DESC
    )
  )
  FROM latest
  QUALIFY 1 = rank() OVER (
    PARTITION BY record_id ORDER BY ${STAGE} DESC, precedence NULLS LAST, ${RUNNING_TOTAL} DESC, state_at IS NULL
  )`;

/** The record of each id that exports list more than once; or, if its newest versions disagree, all its variants. */
export const revisedRecords = (repeats: Relation, cutoff: bigint, reports: readonly Report[]): Relation => sql`
  WITH delivery AS MATERIALIZED (${repeats}),
  decision AS (
    SELECT record_id, min(parent_id) AS parent_id, min(currency) AS currency, min(amount_minor) AS amount_minor,
      min(processor) AS processor, min(report) AS report, min(precedence) AS precedence, min(kind) AS kind,
      min(type) AS type, min(gateway) AS gateway, min(state) AS left_out,
      count(DISTINCT parent_id) > 1 OR count(DISTINCT order_ref) > 1
        OR count(DISTINCT (currency, amount_minor, ${COMPARED_TIME})) > 1 AS is_conflicting
    FROM ${newestVersions(sql`FROM delivery`, cutoff, reports)} GROUP BY record_id
  ),
  record AS (
    -- If the newest version names no order, take it from an older one.
    SELECT decision.* EXCLUDE (parent_id, is_conflicting),
      coalesce(decision.parent_id, arg_min(delivery.parent_id, (delivery.precedence, delivery.parent_id))) AS parent_id,
      max(posted_at) FILTER (delivery.precedence IS NOT DISTINCT FROM decision.precedence) AS posted_at,
      min(received_at) FILTER (
        delivery.precedence IS NOT DISTINCT FROM decision.precedence AND delivery.amount_minor = decision.amount_minor
        AND state IS NOT DISTINCT FROM left_out
      ) AS received_at,
      max(state_at) AS state_at, min(alias) AS alias, min(order_ref) AS order_ref, min(order_name) AS order_name,
      min(payment_id) AS payment_id, arg_min(undoes, (delivery.precedence, undoes)) AS undoes,
      arg_min(buyer_currency, (buyer_minor, buyer_currency)) FILTER (buyer_minor > 0) AS buyer_currency,
      min(buyer_minor) FILTER (buyer_minor > 0) AS buyer_minor, count(*) AS deliveries
    FROM decision JOIN delivery USING (record_id)
    WHERE NOT is_conflicting
    GROUP BY decision.record_id, decision.parent_id, decision.currency, decision.amount_minor,
      decision.processor, decision.report, decision.precedence, decision.kind, decision.type, decision.gateway, left_out
  ),
  variant AS (
    SELECT ${PAYLOAD}, min(received_at) AS received_at, min(kind) AS kind, min(alias) AS alias,
      count(*) AS deliveries, 'conflicting_id' AS left_out
    FROM delivery SEMI JOIN (FROM decision WHERE is_conflicting) AS conflict USING (record_id)
    GROUP BY ${PAYLOAD}
  )
  FROM record UNION ALL BY NAME FROM variant`;

export const counted = (records: Relation, kinds?: readonly string[]): Relation =>
  sql`FROM ${records} WHERE left_out IS NULL AND ${kinds ? isOneOf(sql`kind`, kinds) : true}`;
