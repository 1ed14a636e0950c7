// A download that was skipped leaves days on which a processor has no row, although the shop took payments through it.
import { type Relation, relationOf, sql, unionAll } from '../../../../core/sql.js';
import { dateOf, localDate } from '../../../bank/rules/days.js';
import { type Circumstances, downloadOf, excusing, type Reach } from './model.js';
import { TELLING_ORDERS, unusualPauses } from './pauses.js';

const PAUSE = { sender: 'VARCHAR', name: 'VARCHAR', first: 'INTEGER', last: 'INTEGER' };

/** A payout of a pause's last day can reach the bank this much later. */
const DAYS_TO_THE_BANK = 3;

/** The processors' `unusualPauses`. Nothing, if they have none. */
export function pausesOf(processors: readonly Reach[], fromDay: number | undefined): Relation | undefined {
  const pauses = processors.flatMap((reach) =>
    unusualPauses(reach, fromDay).map((pause) => ({ ...pause, sender: reach.sender, name: reach.name })),
  );
  if (pauses.length === 0) return undefined;
  return sql`
    SELECT sender, name, ${dateOf(sql`first`)} AS pause_from, ${dateOf(sql`last`)} AS pause_to
    FROM ${relationOf(PAUSE, pauses)}`;
}

/** The unpaid orders that the shop shows as paid during some processor's pause, each with that `sender`. */
export const ordersInPauses = ({ owing, timezone }: Circumstances, pauses: Relation): Relation => sql`
  SELECT owing.*, sender, pause_from AS lacks_from
  FROM ${owing} AS owing JOIN ${pauses}
    ON ${localDate(sql`coalesce(paid_at, since)`, timezone)} BETWEEN pause_from AND pause_to
  WHERE kind = 'unpaid' AND is_awaited IS FALSE`;

/**
 * What waits for the pauses in which enough orders were paid: those orders, and the processor's credits at the bank.
 * `paid` are the orders in pauses, each with the one `sender` that should have its payment.
 */
export function waitingForSkippedDays(known: Circumstances, pauses: Relation, paid: Relation): Relation {
  const { breaks, processorCredits } = known;
  const credits =
    processorCredits &&
    sql`
    SELECT source, subject, sender, pause_from
    FROM ${breaks} JOIN ${processorCredits} ON source = 'bank' AND subject = line_id
    JOIN skipped ON sender = processor AND booked_on BETWEEN pause_from AND pause_to + ${DAYS_TO_THE_BANK}`;
  const waiting = sql`
    WITH paid AS MATERIALIZED (
      SELECT source, subject, sender, lacks_from AS pause_from FROM ${paid}
      QUALIFY count(*) OVER (PARTITION BY sender, lacks_from) >= ${TELLING_ORDERS}
    ),
    skipped AS MATERIALIZED (
      SELECT *,
        concat('The files of ', name, ' lack days between ', min(pause_from) OVER its, ' and ', max(pause_to) OVER its, '.') AS why
      FROM ${pauses} SEMI JOIN paid USING (sender, pause_from) WINDOW its AS (PARTITION BY sender)
    )
    FROM ${unionAll([sql`FROM paid`, ...(credits ? [credits] : [])])} JOIN skipped USING (sender, pause_from)`;
  return excusing(waiting, 'waiting', sql`why`, downloadOf(sql`sender`));
}
