// Calls of the SQL functions that `steps/add-functions.ts` defines.
import { type Sql, sql } from '../../core/sql.js';
import { NULL_HASH } from './spark-hash.js';

// DuckDB keeps up to 12 bytes in the vector itself. Fetching a longer value costs more than all else in hashing it.
const ID_IN_PARTS = sql`encode(id)[1:12], encode(id)[13:24], encode(id)[25:]`;

/** Spark's `hash()` of a row's `id`, which is text, read as its `id_type`. A row without an id has no type. */
export const idHash: Sql = sql`
  CASE WHEN id_type IS NULL THEN ${NULL_HASH}
    WHEN id_type = 'int' THEN hash_int(id::INTEGER)
    WHEN id_type = 'long' THEN hash_long(id::BIGINT)
    ELSE hash_string(${ID_IN_PARTS}) END`;

/** `total × part / whole`, rounded half up. The product can pass DuckDB's 128 bits, so it is taken in `bigint`. */
export const roundedShare = (total: Sql, part: Sql, whole: Sql): Sql => sql`rounded_share(${total}, ${part}, ${whole})`;
