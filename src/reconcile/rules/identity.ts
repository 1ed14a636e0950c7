import { type Relation, sql } from '../../core/sql.js';
import { PAYLOAD } from './deliveries.js';

/**
 * The deliveries of the ids that were delivered more than once.
 * Sorting their hashes to find those that repeat is several times cheaper than grouping all ids, and a collision is harmless.
 */
export const withRepeatedId = (eligible: Relation): Relation => sql`
  WITH repeated_hash AS (
    FROM (SELECT hash(record_id) AS id_hash FROM ${eligible}) QUALIFY id_hash = lag(id_hash) OVER (ORDER BY id_hash)
  )
  FROM ${eligible} SEMI JOIN repeated_hash ON hash(record_id) = id_hash`;

/**
 * The columns of a record that is not simply its one delivery. It counts unless `left_out` gives a reason. Only a record
 * from an export has a processor, a report and a type.
 */
export const REPEATED = sql`${PAYLOAD}, received_at, deliveries, left_out, processor, report, kind, type`;

/** One row for each variant of each repeated id. Where they disagree none wins, whatever the order of arrival. */
export const repeatedRecords = (repeats: Relation): Relation => sql`
  WITH variant AS (
    SELECT ${PAYLOAD}, kind, min(received_at) AS received_at, count(*) AS deliveries FROM ${repeats} GROUP BY ALL
  )
  SELECT *, if(count(*) OVER (PARTITION BY record_id) > 1, 'conflicting_id', NULL) AS left_out,
    NULL::VARCHAR AS processor, NULL::VARCHAR AS report, NULL::VARCHAR AS type
  FROM variant`;

/** One row for each id that counts. */
export const acceptedRecords = (eligible: Relation, repeated: Relation): Relation => sql`
  SELECT ${PAYLOAD}, received_at, 1::BIGINT AS deliveries FROM ${eligible} ANTI JOIN ${repeated} USING (record_id)
  UNION ALL
  SELECT ${PAYLOAD}, received_at, deliveries FROM ${repeated} WHERE left_out IS NULL`;
