import { identifier, type Sql, sql } from '../../core/sql.js';
import type { Cell } from '../../files/read/model.js';
import type { ReadPlan } from './columns.js';
import type { IdType } from './profiles.js';

/** How a field that was read becomes what the rules use. */
export interface Refinement {
  /** As `value AS name`, for both the values and the refusal to read. DuckDB would compute an alias twice. */
  interim?: Sql;
  /** Each as `value AS name`. */
  values: Sql[];
  /** A value that reads well, but that the rules cannot use. */
  refusal?: { when: Sql; problem: string; remedy: string };
}

// More zeros than any amount has digits, on either side of its point.
const PADDING = '0'.repeat(40);

/** Moves the point as the exponent says. DuckDB's cast loses digits that an exponent brings back into range. */
function withoutExponent(number: Sql): Sql {
  const pattern = '([+-]?)([0-9]*)[.]?([0-9]*)[eE](.*)';
  const parts = sql`regexp_extract(${number}, ${pattern}, ['sign', 'whole', 'fraction', 'exponent'])`;
  const digits = sql`(${PADDING} || part.whole || part.fraction || ${PADDING})`;
  const point = sql`least(greatest(${PADDING.length} + strlen(part.whole) + part.exponent::DOUBLE, 0), strlen(${digits}))::INTEGER`;
  return sql`[part.sign || '0' || left(${digits}, ${point}) || '.' || substr(${digits}, ${point} + 1) FOR part IN [${parts}]][1]`;
}

/** Rounds half away from zero on the decimal digits, as DuckDB's cast from text does. `NULL` past 64 bits. */
export function centsOf(number: Sql): Sql {
  const isPlain = sql`NOT contains(${number}, 'e') AND NOT contains(${number}, 'E')`;
  const plain = sql`CASE WHEN ${isPlain} THEN ${number} ELSE ${withoutExponent(number)} END`;
  // Most amounts fit in 16 digits, which DuckDB reads several times faster.
  return sql`coalesce(
    CASE WHEN ${isPlain} THEN (try_cast(${number} AS DECIMAL(16, 2)) * 100::DECIMAL(3, 0))::BIGINT END,
    try_cast(try_cast(${plain} AS DECIMAL(30, 2)) * 100 AS BIGINT))`;
}

/** The type that Spark would hold an id in, or `NULL` if it is neither text nor an integer. */
function typeAsRead({ type, jsonType }: Cell): Sql {
  if (jsonType) return sql`CASE ${jsonType} WHEN 'VARCHAR' THEN 'string' WHEN 'BOOLEAN' THEN NULL ELSE 'long' END`;
  if (/^(U?TINYINT|U?SMALLINT|INTEGER)$/.test(type)) return sql`'int'`;
  if (/^(UINTEGER|U?BIGINT|DECIMAL.*)$/.test(type)) return sql`'long'`;
  return sql`${type === 'BOOLEAN' ? null : 'string'}::VARCHAR`;
}

// Ids are a third of a feed's bytes, so one that equals its pass-through cell is not stored a second time.
const storedId = (kept: Sql): Sql => sql`nullif(id, ${kept}::VARCHAR)`;
export const restoredId = (kept: Sql): Sql => sql`coalesce(id, ${kept}::VARCHAR)`;

function refinedId(cell: Cell, kept: Sql, wanted: IdType | null): Refinement {
  const asRead = typeAsRead(cell);
  const type = wanted ? sql`CASE WHEN ${asRead} IS NOT NULL THEN ${wanted} END` : asRead;
  // DuckDB's cast would round '1.5' and read '0x10'.
  const isInteger = sql`regexp_full_match(id, '[+-]?[0-9]+')`;
  const fits = sql`
    CASE ${type} WHEN 'string' THEN true
      WHEN 'int' THEN ${isInteger} AND try_cast(id AS INTEGER) IS NOT NULL
      WHEN 'long' THEN ${isInteger} AND try_cast(id AS BIGINT) IS NOT NULL
      ELSE false END`;
  return {
    values: [sql`${storedId(kept)} AS id`, sql`CASE WHEN id IS NOT NULL THEN ${type} END AS id_type`],
    refusal: {
      when: sql`id IS NOT NULL AND NOT ${fits}`,
      problem: wanted ? `does not fit the id_type ${wanted}` : 'is neither text nor a 64-bit integer',
      remedy: 'Correct the id, or set "id_type" in the profile to the type that ids have.',
    },
  };
}

/** `kept` is the same cell as it passes through. */
export function refined(name: string, cell: Cell, kept: Sql, plan: ReadPlan): Refinement {
  if (name === 'id') return refinedId(cell, kept, plan.idType ?? null);
  if (name === 'central') return { values: [sql`try_cast(central AS DOUBLE) AS central`] };
  if (name !== 'amount') return { values: [identifier(name)] };
  return {
    interim: sql`${centsOf(sql`amount`)} AS cents`,
    values: [sql`cents`],
    refusal: {
      when: sql`amount IS NOT NULL AND cents IS NULL`,
      problem: 'is too large: an amount in cents must fit in 64 bits',
      remedy: 'Correct the amount.',
    },
  };
}
