import { type Relation, sql, timestamp, unionAll } from '../../../../core/sql.js';
import { type Books, ledgerOf } from '../../../rules/books.js';
import { columnsOf } from '../../../rules/exports/entries.js';
import { breaksOfRecords } from '../records.js';
import { LOST_RECORD } from './rows.js';

/** A record that several files held is lost once, from the first of them. */
export function onceEach(lost: Relation): Relation {
  const first = sql`ORDER BY lost_at, file, known_at, amount_minor DESC, ${columnsOf(LOST_RECORD)}`;
  return sql`
    WITH by_id AS (FROM ${lost} QUALIFY 1 = row_number() OVER (PARTITION BY processor, kind, record_id ${first}))
    FROM by_id QUALIFY 1 = row_number() OVER (PARTITION BY processor, kind, coalesce(alias, record_id) ${first})`;
}

/** The lost records that a run with this cutoff would have counted. */
export const missedAt = (lost: Relation, cutoff: bigint): Relation =>
  sql`FROM ${lost} WHERE known_at < ${timestamp(cutoff)}`;

/** The subject of the break that a lost record belongs to. */
export const LOSS_SUBJECT = sql`(file || ':' || currency)`;

/**
 * A break for each file and currency. One download may list the same money as it is ordered, paid and paid out, so the
 * amount is the largest of those totals. The figures start with the number of records.
 */
export const lossBreaks = (lost: Relation, cutoff: bigint): Relation => sql`
  WITH stage AS (
    SELECT file, currency, count(*) AS records, sum(amount_minor) AS minor, min(lost_at) AS lost_at,
      bit_xor(md5_number(concat_ws(' ', kind, record_id))) AS ids
    FROM ${missedAt(lost, cutoff)} GROUP BY file, currency, if(kind IN ('order', 'payout'), kind, 'payment')
  )
  SELECT 'file' AS source, ${LOSS_SUBJECT} AS subject, 'records_missing' AS kind, file AS parent_id, currency,
    max(minor)::BIGINT AS amount_minor, least(min(lost_at), ${timestamp(cutoff)}) AS since,
    concat_ws(' ', sum(records), bit_xor(ids)) AS figures
  FROM stage GROUP BY file, currency`;

/** The orders and captures that had vanished money counted towards them. */
function parentsOf(vanished: Relation, books: Books): Relation {
  const idsOf = (source: string): Relation => sql`SELECT record_id FROM ${vanished} WHERE source = ${source}`;
  return sql`
    WITH refunded AS MATERIALIZED (
      SELECT parent_id FROM ${ledgerOf(books, 'refund')} WHERE status = 'attributed' AND record_id IN ${idsOf('refund')}
    )
    SELECT 'capture' AS source, parent_id AS subject FROM refunded
    UNION ALL
    SELECT 'order', parent_id FROM ${ledgerOf(books, 'capture')}
    WHERE status = 'attributed' AND (record_id IN ${idsOf('capture')} OR record_id IN (FROM refunded))`;
}

/** The breaks of batches, payouts, disputes and credits that a vanished row names. */
const settlementBreaksOf = (breaks: Relation, vanished: Relation): Relation => sql`
  WITH named AS (
    SELECT unnest(list_distinct([record_id, batch])) AS name, false AS is_dispute FROM ${vanished}
    UNION
    SELECT unnest(list_distinct([payment_id, order_ref])), true FROM ${vanished} WHERE kind = 'dispute'
  )
  SELECT break.* FROM (FROM ${breaks} WHERE source NOT IN ('order', 'capture', 'refund')) AS break
  SEMI JOIN named ON name = if(source = 'dispute', split_part(subject, ':', 2), parent_id) AND (source = 'dispute' OR NOT is_dispute)`;

/** Which of the closed breaks ended only because rows vanished. `books` are those of the run that had the rows. */
export function goneBreaks(closed: Relation, vanished: Relation, books: Books): Relation {
  // Losing a payment never cures a shortfall.
  const ofExcess = sql`FROM ${closed} WHERE kind NOT IN ('unpaid', 'under_captured')`;
  const touched = sql`
    FROM ${parentsOf(vanished, books)} UNION ALL SELECT source, record_id FROM ${vanished} WHERE source = 'order'`;
  // A vanished credit is known by its line's id, with a count at the end.
  const credits = sql`SELECT record_id FROM ${vanished} WHERE kind = 'credit'`;
  const gone = unionAll([
    breaksOfRecords(closed, vanished),
    // The break of an order's refunds has the order for its subject.
    sql`
      SELECT break.* FROM ${ofExcess} AS break SEMI JOIN ${touched} AS record
        ON record.subject = break.subject AND record.source = if(break.source = 'refunds', 'order', break.source)`,
    settlementBreaksOf(closed, vanished),
    sql`
      FROM ${closed} WHERE kind IN ('payout_ambiguous', 'payout_credited_twice') AND EXISTS (${credits})
        OR source = 'bank' AND (subject IN ${credits} OR subject || ':1' IN ${credits})`,
  ]);
  return sql`SELECT source, subject FROM ${gone}`;
}

/** With the last bank statement gone, no payout is looked for and no credit is unexplained. */
export const goneWithTheBank = (closed: Relation): Relation =>
  sql`SELECT source, subject FROM ${closed} WHERE source IN ('payout', 'bank') OR starts_with(kind, 'statement_')`;
