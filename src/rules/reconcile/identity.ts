import { type Relation, sql } from '../../tables/sql.js';
import { PAYLOAD } from './deliveries.js';

/**
 * One row for each variant of each id that was delivered more than once.
 * Grouping only the ids whose hash repeats is several times cheaper than grouping all, and a collision is harmless.
 */
export const repeatedRecords = (eligible: Relation): Relation => sql`
  WITH repeated_hash AS (
    SELECT hash(record_id) AS id_hash FROM ${eligible} GROUP BY id_hash HAVING count(*) > 1
  ),
  variant AS (
    SELECT ${PAYLOAD}, min(received_at) AS received_at, count(*) AS deliveries
    FROM ${eligible} SEMI JOIN repeated_hash ON hash(record_id) = id_hash
    GROUP BY ALL
  )
  SELECT *, count(*) OVER (PARTITION BY record_id) > 1 AS is_conflicting FROM variant`;

/** One row for each id whose deliveries all agree. */
export const acceptedRecords = (eligible: Relation, repeated: Relation): Relation => sql`
  SELECT ${PAYLOAD}, received_at, 1::BIGINT AS deliveries FROM ${eligible} ANTI JOIN ${repeated} USING (record_id)
  UNION ALL
  SELECT ${PAYLOAD}, received_at, deliveries FROM ${repeated} WHERE NOT is_conflicting`;

/** Every variant of an id whose deliveries disagree. None wins, whatever the order of arrival. */
export const conflictingVariants = (repeated: Relation): Relation => sql`
  SELECT ${PAYLOAD}, received_at, deliveries, 'conflicting_id' AS reason FROM ${repeated} WHERE is_conflicting`;
