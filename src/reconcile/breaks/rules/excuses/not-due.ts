import { joinSql, type Relation, type Sql, sql, timestamp } from '../../../../core/sql.js';
import { BY_TRANSFER, ON_DELIVERY } from '../../../../sources/payment-methods.js';
import { localDate } from '../../../bank/rules/days.js';
import { distanceFrom } from '../../../rules/exports/revisions.js';
import { ANY_METHOD, DEFAULT_TERMS_DAYS, type Terms } from '../../../terms.js';
import { type Circumstances, excusing } from './model.js';

const PAID_LATER = `${BY_TRANSFER.source}|${ON_DELIVERY.source}`;

/**
 * The breaks of orders that lack money, with the `method`, `gateway`, `paid_at` and `outstanding_minor` that the export
 * nearest to the cutoff shows. `is_awaited` says whether the shop awaited the payment at the cutoff, and is null if the
 * order's file has no status.
 */
export const owingOrders = (breaks: Relation, entries: Relation, exceptions: Relation, cutoff: bigint): Relation => sql`
  WITH owing AS MATERIALIZED (FROM ${breaks} WHERE source = 'order' AND kind IN ('unpaid', 'under_captured')),
  shown AS (
    SELECT record_id AS subject, payment_method AS method, gateway, awaits_payment, paid_at, outstanding_minor, as_of
    FROM ${entries} WHERE kind = 'order' AND fault IS NULL AND record_id IN (SELECT subject FROM owing)
    QUALIFY 1 = row_number() OVER (
      PARTITION BY record_id ORDER BY ${distanceFrom(cutoff)}, as_of, awaits_payment, paid_at, method, gateway, outstanding_minor
    )
  ),
  paid_later AS (
    SELECT parent_id FROM ${exceptions} WHERE source = 'capture' AND starts_with(reason, 'not_yet_') AND parent_id IS NOT NULL
  )
  SELECT owing.*, coalesce(method, '') AS method, gateway, paid_at, outstanding_minor,
    CASE
      WHEN paid_at >= ${timestamp(cutoff)} THEN true
      -- An export from after the cutoff that does not say when an order was paid cannot show that it was paid by then.
      WHEN NOT awaits_payment AND paid_at IS NULL AND as_of >= ${timestamp(cutoff)}
        THEN subject IN (FROM paid_later) OR regexp_matches(coalesce(method, ''), ${PAID_LATER})
      ELSE awaits_payment
    END AS is_awaited
  FROM owing LEFT JOIN shown USING (subject)`;

/** An order's days to pay. The longest name that fits its method decides. Null if the user gave it none. */
function daysGiven({ [ANY_METHOD]: otherwise, ...byMethod }: Terms): Sql {
  const longestFirst = Object.entries(byMethod).sort(([one], [other]) => other.length - one.length);
  const cases = longestFirst.map(
    ([name, days]) => sql`if(contains(method, ${name}) OR gateway = ${name}, ${days}, NULL)`,
  );
  return sql`coalesce(${joinSql([...cases, otherwise ?? null])})::INTEGER`;
}

/** A customer who has sent nearly everything has paid short, and is not about to send the rest. */
const AWAITS_THE_REST = sql`
  (kind = 'unpaid' OR outstanding_minor = amount_minor OR 4 * amount_minor::HUGEINT >= split_part(figures, ' ', 1)::HUGEINT)`;

/** The orders whose customers still have time to pay. One that the shop calls paid has none. */
export function notDue({ owing, cutoff, timezone }: Circumstances, terms: Terms): Relation {
  const days = sql`coalesce(${daysGiven(terms)}, if(is_awaited, ${DEFAULT_TERMS_DAYS}, NULL))`;
  const early = sql`
    FROM (SELECT *, since + to_days(${days}) AS due_at FROM ${owing} WHERE is_awaited IS NOT FALSE AND ${AWAITS_THE_REST})
    WHERE due_at > ${timestamp(cutoff)}`;
  return excusing(early, 'not_due', sql`concat('The payment is due on ', ${localDate(sql`due_at`, timezone)}, '.')`);
}
