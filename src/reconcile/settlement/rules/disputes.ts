import { type Relation, sql, timestamp } from '../../../core/sql.js';
import { type Report, reportsThat } from '../../../sources/layouts/source.js';
import { isOneOf } from '../../rules/exports/entries.js';
import { namesIn } from '../../rules/links.js';
import { movements } from './movements.js';

/** How far an exchange rate is taken to move while a dispute lasts, where the buyer's own amounts are not stated. */
const MAX_DRIFT_PERCENT = 10;

/**
 * Each time that a dispute took money or gave it back before the cutoff. `witness` ranks what tells of it: a report with
 * batches, one without, or an object, which moves no balance and only has a state.
 */
export const disputeSteps = (aside: Relation, reports: readonly Report[], cutoff: bigint): Relation => sql`
  WITH listed AS MATERIALIZED (FROM ${aside} WHERE kind IN ('dispute', 'dispute_reversal')),
  object AS (
    SELECT processor, record_id, min(payment_id) AS payment_id, min(order_ref) AS order_ref, currency,
      max(abs(amount_minor)) AS amount_minor, min(posted_at) AS posted_at,
      bool_or(state = 'won') AS is_won, bool_or(dispute_status = 'lost') AS is_lost
    FROM listed
    WHERE gross_minor IS NULL AND amount_minor IS NOT NULL AND greatest(posted_at, received_at) < ${timestamp(cutoff)}
    GROUP BY processor, record_id, currency HAVING bool_or(state IS NULL OR state = 'won')
  )
  SELECT processor, record_id, payment_id, order_ref, posted_at, settled_currency, gross_minor, fee_minor,
    currency, amount_minor, buyer_currency, dispute_status = 'lost' AS is_lost,
    if(${isOneOf(sql`report`, reportsThat(reports, 'isUnbatched'))}, 1, 0) AS witness
  FROM ${movements(sql`FROM listed`, [], cutoff)}
  UNION ALL
  SELECT processor, record_id, payment_id, order_ref, posted_at, currency, unnest(if(is_won, [-1, 1], [-1])) * amount_minor,
    0, currency, amount_minor, currency, is_lost, 2
  FROM object`;

/** Each step with its `payment`. A step may name an earlier step of its dispute in place of the payment. */
const withPayments = (steps: Relation): Relation => sql`
  WITH step AS (SELECT *, coalesce(payment_id, order_ref, record_id) AS named FROM ${steps}),
  earlier AS (SELECT processor, record_id AS named, min(named) AS payment FROM step GROUP BY processor, record_id)
  SELECT step.*, coalesce(earlier.payment, named) AS payment FROM step LEFT JOIN earlier USING (processor, named)`;

/** Money that came back before any was taken ends a dispute that began before the downloads did. */
const sumsByWitness = (steps: Relation): Relation => sql`
  WITH step AS (
    FROM ${steps}
    QUALIFY (posted_at < min(posted_at) FILTER (gross_minor < 0) OVER (PARTITION BY processor, payment, witness)) IS NOT TRUE
  )
  SELECT processor, payment, witness, settled_currency, min(order_ref) AS order_ref, min(posted_at) AS posted_at,
    count(*) FILTER (gross_minor < 0) AS takings, count(*) FILTER (gross_minor > 0) AS returns,
    -sum(gross_minor)::BIGINT AS out_minor, -sum(least(gross_minor, 0)) AS taken_minor, sum(fee_minor)::BIGINT AS fees_minor,
    CASE WHEN bool_and(currency <> settled_currency) AND count(DISTINCT currency) = 1
      THEN -sum(sign(gross_minor) * abs(amount_minor)) END AS buyers_out_minor,
    min(buyer_currency) AS buyer_currency, bool_or(is_lost) AS is_lost
  FROM step GROUP BY processor, payment, witness, settled_currency`;

/** The order and the buyer's currency of each disputed payment, as its captures have them. */
const disputedCaptures = (captures: Relation, disputed: Relation): Relation => sql`
  WITH capture AS (
    SELECT processor, unnest([record_id, payment_id]) AS payment, parent_id, buyer_currency FROM ${captures}
    WHERE kind = 'capture' AND fault IS NULL
  )
  SELECT processor, payment, min(parent_id) AS order_ref, min(buyer_currency) AS buyer_currency
  FROM capture SEMI JOIN ${disputed} USING (processor, payment) GROUP BY processor, payment`;

/** The id of the one order that goes by each of the names. */
const orderIds = (orders: Relation, names: Relation): Relation => sql`
  SELECT order_ref, min(order_id) AS order_id
  FROM (SELECT record_id AS order_id, unnest([record_id, alias] || coalesce(${namesIn(sql`order_name`)}, [])) AS order_ref FROM ${orders} WHERE kind = 'order')
  SEMI JOIN ${names} USING (order_ref)
  GROUP BY order_ref HAVING count(DISTINCT order_id) = 1`;

/**
 * One row for each disputed payment and currency, by the witness that knows most of it. It is `won` if all the money came
 * back, `lost` if a report says so or only a part came back, and `open` until then.
 */
export const disputes = (steps: Relation, captures: Relation, orders: Relation): Relation => sql`
  WITH fullest AS MATERIALIZED (
    SELECT * REPLACE (bool_or(is_lost) OVER payment AS is_lost, min(order_ref) OVER payment AS order_ref)
    FROM ${sumsByWitness(withPayments(steps))}
    WINDOW payment AS (PARTITION BY processor, payment)
    QUALIFY witness = first_value(witness) OVER (payment ORDER BY takings + returns DESC, witness)
  ),
  dispute AS MATERIALIZED (
    SELECT fullest.* REPLACE (coalesce(fullest.order_ref, capture.order_ref) AS order_ref),
      coalesce(fullest.buyer_currency, capture.buyer_currency) <> settled_currency AS is_converted
    FROM fullest LEFT JOIN ${disputedCaptures(captures, sql`FROM fullest`)} AS capture USING (processor, payment)
  )
  SELECT processor, payment AS payment_id, coalesce(order_id, order_ref) AS order_ref, settled_currency AS currency,
    CASE
      WHEN out_minor <= 0 OR buyers_out_minor <= 0 THEN 'won'
      WHEN buyers_out_minor IS NULL AND is_converted AND returns >= takings
        AND 100 * out_minor::HUGEINT <= ${MAX_DRIFT_PERCENT} * taken_minor THEN 'won'
      WHEN is_lost OR returns >= takings THEN 'lost'
      ELSE 'open'
    END AS status,
    out_minor, fees_minor, posted_at
  FROM dispute LEFT JOIN ${orderIds(orders, sql`FROM dispute`)} USING (order_ref)`;
