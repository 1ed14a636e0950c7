import { type Relation, type Sql, sql } from '../../../../core/sql.js';
import { FINAL_STATES } from '../../../../sources/layouts/layout.js';
import { isOneOf } from '../../../rules/exports/entries.js';

// Each rule takes the `sought` rows, of files that left or changed, and leaves out those that the present files hold.

/** What a newer download may call a record under the same id. */
const REVISED_KINDS = ['attempt', 'free_order', 'test', 'unknown'];

/** Ids of different kinds may be equal by chance, or by design: a failed payout has the id of the payout. */
export const notHeldById = (sought: Relation, present: Relation): Relation => sql`
  SELECT sought.* FROM ${sought} AS sought
  ANTI JOIN ${present} AS held ON held.record_id = sought.record_id
    AND (held.kind = sought.kind OR held.processor = sought.processor AND ${isOneOf(sql`held.kind`, REVISED_KINDS)})`;

/** Stripe's other reports list the release of a partial capture as a refund. */
const asMovement = (kind: Sql): Sql => sql`if(${kind} = 'partial_capture_reversal', 'refund', ${kind})`;

/** One download may know a record by what another gives as its alias. */
export function notHeldByAlias(sought: Relation, present: Relation): Relation {
  const sharing = (ours: Sql, theirs: Sql): Sql => sql`
    EXISTS (
      FROM held WHERE held.processor = sought.processor AND held.${theirs} = sought.${ours}
        AND ${asMovement(sql`held.kind`)} = ${asMovement(sql`sought.kind`)}
    )`;
  const [id, alias] = [sql`record_id`, sql`alias`];
  return sql`
    WITH held AS (SELECT processor, kind, record_id, alias FROM ${present})
    FROM ${sought} AS sought
    WHERE NOT ${sharing(alias, alias)} AND NOT ${sharing(alias, id)} AND NOT ${sharing(id, alias)}`;
}

/** One report lists a payment's refunds, and another only their total. */
export const notHeldInTotal = (sought: Relation, present: Relation): Relation => sql`
  WITH refund AS (
    SELECT parent_id, kind, max(amount_minor) AS amount_minor FROM ${present}
    WHERE is_money AND kind IN ('refund', 'refund_total') GROUP BY parent_id, kind, record_id
  ),
  refunded AS (SELECT parent_id, kind, sum(amount_minor) AS minor FROM refund GROUP BY ALL)
  SELECT sought.* FROM ${sought} AS sought
  ANTI JOIN refunded ON refunded.parent_id = sought.parent_id AND minor >= sought.amount_minor
    AND sought.kind IN ('refund', 'refund_total') AND refunded.kind <> sought.kind`;

/** An older download that still awaits the money does not make up for the one that had it. */
export const decided = (rows: Relation): Relation =>
  sql`FROM ${rows} WHERE state IS NULL OR state NOT IN ('pending', 'authorized')`;

/** `repeated` are a run's findings. Another file may have said that a record failed, or have told it in more detail. */
export const countedIn = (rows: Relation, repeated: Relation): Relation => sql`
  SELECT listed.* FROM ${rows} AS listed
  ANTI JOIN (FROM ${repeated} WHERE ${isOneOf(sql`left_out`, ['covered', ...FINAL_STATES])}) AS uncounted
    USING (source, record_id)`;

/** The present rows that a run did not count, since it lacked them or counted a twin in their place. */
export const newcomers = (present: Relation, earlier: Relation, repeated: Relation): Relation => sql`
  SELECT listed.* FROM (FROM ${present} WHERE is_money) AS listed
  ANTI JOIN (FROM ${countedIn(earlier, repeated)} WHERE is_money) AS counted USING (kind, record_id)`;

/** Each record once for each clue: its minute, and all that it calls its order or payment. Like ones take turns. */
const byClue = (rows: Relation): Relation => sql`
  WITH record AS (
    SELECT *, coalesce(order_name, order_ref, parent_id) AS owner, 'at ' || date_trunc('minute', posted_at) AS minute
    FROM ${rows} QUALIFY 1 = row_number() OVER (PARTITION BY kind, record_id ORDER BY report, order_name, parent_id)
  )
  SELECT *, row_number() OVER (PARTITION BY kind, currency, amount_minor, clue ORDER BY minute, owner, record_id) AS turn
  FROM (SELECT *, unnest(list_distinct([minute, parent_id, order_ref, order_name, payment_id])) AS clue FROM record)`;

/** An id that daybook made from a row's cells ends in a number, and another download may have other cells. */
const HAS_DERIVED_ID = sql`regexp_matches(sought.record_id, ':[0-9]+$')`;

/** A spreadsheet drops the leading zeros of an id. */
const DIFFERS_IN_ZEROS = sql`ltrim(twin.record_id, '0') = ltrim(sought.record_id, '0')`;

/**
 * The same money under another id: of one kind and amount, and in another report for the same order, or in the same
 * minute for no other order. Each twin stands for one record, so a lost double payment does not hide behind the first.
 */
export const notHeldByTwin = (sought: Relation, candidates: Relation): Relation => sql`
  WITH paired AS (
    SELECT kind, sought.record_id
    FROM ${byClue(sql`FROM ${sought} WHERE processor IS NOT NULL`)} AS sought
    JOIN ${byClue(candidates)} AS twin USING (kind, currency, amount_minor, clue, turn)
    WHERE twin.processor IN (sought.processor, sought.gateway)
      AND (twin.report <> sought.report OR ${HAS_DERIVED_ID} AND twin.minute = sought.minute OR ${DIFFERS_IN_ZEROS})
      AND (
        clue <> sought.minute OR (twin.owner <> sought.owner) IS NOT TRUE
        -- One knows the order by its name, and the other by its id.
        OR (twin.order_name IS NULL) <> (sought.order_name IS NULL)
      )
  )
  SELECT listed.* FROM ${sought} AS listed ANTI JOIN paired USING (kind, record_id)`;
