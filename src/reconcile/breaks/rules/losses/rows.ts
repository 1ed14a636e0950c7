import { type Relation, type Schema, sql, timestamp, withAllColumns } from '../../../../core/sql.js';
import { columnsOf, type Destination, ENTRY, isOneOf } from '../../../rules/exports/entries.js';

/** A row of any file, with what it takes to know it again in another. A plain feed's row has no `processor`. */
const LISTED_ROW: Schema = {
  /** The feed that it delivers to; or `aside`, or `credits`. */
  source: 'VARCHAR',
  kind: 'VARCHAR',
  record_id: 'VARCHAR',
  alias: 'VARCHAR',
  processor: 'VARCHAR',
  report: 'VARCHAR',
  gateway: 'VARCHAR',
  parent_id: 'VARCHAR',
  order_ref: 'VARCHAR',
  order_name: 'VARCHAR',
  payment_id: 'VARCHAR',
  batch: 'VARCHAR',
  currency: 'VARCHAR',
  amount_minor: 'BIGINT',
  posted_at: 'TIMESTAMP',
  /** A cutoff after this time includes it. */
  known_at: 'TIMESTAMP',
};

/** A record that a run counted and a later one lacked, with its file and the cutoff of that later run. */
export const LOST_RECORD: Schema = { role: 'VARCHAR', file: 'VARCHAR', ...LISTED_ROW, lost_at: 'TIMESTAMP' };

/** The kinds that count even where they move no processor's balance. */
const MONEY_KINDS = [
  ...['order', 'capture', 'capture_reversal', 'partial_capture_reversal'],
  ...['refund', 'refund_reversal', 'refund_total'],
  ...['dispute', 'dispute_reversal', 'payout', 'payout_reversal', 'credit'],
];

/** One table of some parsed files as listed rows. Each also has its `piece`, `state`, `is_unreadable` and `is_money`. */
export const listedRows = (rows: Relation, source: Destination | 'credits'): Relation => sql`
  WITH listed AS (
    SELECT * REPLACE (
        coalesce(kind, ${source}) AS kind, coalesce(currency, settled_currency) AS currency,
        abs(coalesce(amount_minor, net_minor)) AS amount_minor
      ),
      ${source} AS source, greatest(posted_at, received_at) AS known_at
    FROM ${withAllColumns(rows, ENTRY)}
  )
  SELECT ${columnsOf(LISTED_ROW)}, piece, state, fault IS NOT NULL AS is_unreadable,
    (
      fault IS NULL AND state IS NULL AND record_id IS NOT NULL AND currency IS NOT NULL AND amount_minor > 0
      AND (${isOneOf(sql`kind`, MONEY_KINDS)} OR net_minor <> 0 AND kind NOT IN ('test', 'memo'))
    ) IS TRUE AS is_money
  FROM listed`;

/**
 * The credits that some files list. Another format has other ids for the same lines, so each id is given the final
 * number that lets a twin stand in for it.
 */
export const creditsAmong = (listings: Relation, positions: readonly number[]): Relation => sql`
  SELECT file_position AS piece, if(regexp_matches(line_id, ':[0-9]+$'), line_id, line_id || ':1') AS credit_id,
    booked_on AS day, currency, amount_minor
  FROM ${listings} WHERE amount_minor > 0 AND file_position IN ${positions}`;

/** A bank's credits, with the columns of an export's entries. */
export const creditsAsEntries = (credits: Relation, timezone: string): Relation => sql`
  SELECT piece, 'credit' AS kind, credit_id AS record_id, 'bank' AS processor, 'bank' AS report, currency, amount_minor,
    timezone('UTC', timezone(${timezone}, day::TIMESTAMP)) AS posted_at
  FROM ${credits}`;

/** The rows that can have made a difference at a cutoff: its money, and the rows that it could not read. */
export const matteringAt = (rows: Relation, cutoff: bigint): Relation =>
  sql`FROM ${rows} WHERE is_unreadable OR is_money AND known_at < ${timestamp(cutoff)}`;
