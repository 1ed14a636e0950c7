import { type Sql, sql } from '../../../core/sql.js';
import { matches } from './spelling.js';

/** A double is right to this many digits, and programs print up to two more. */
const SURE_DIGITS = 15;

/**
 * Whether a plain decimal is a value with `decimals` places but for a double's noise: it has 16 or 17 digits, and from
 * those places to its 15th digit runs only zeros or only nines. A shorter run than three may be a true fraction.
 */
export function isFloatNoise(decimal: Sql, decimals: Sql | number): Sql {
  const excess = sql`strlen(ltrim(replace(${decimal}, '.', ''), '-0')) - ${SURE_DIGITS}`;
  const run = sql`left(substr(split_part(${decimal}, '.', 2), ${decimals} + 1), -(${excess}))`;
  return sql`(${excess} IN (1, 2) AND ${matches(run, '0{3,}|9{3,}')})`;
}

/** A plain decimal times ten to the `exponent`, which is at most 4. It is `NULL` unless that is a 64-bit integer. */
export function scaled(decimal: Sql, exponent: Sql, dropsNoise: boolean): Sql {
  // Splitting and trimming are slow, and few amounts have zeros to spare.
  const isExact = sql`
    CASE WHEN strlen(${decimal}) - instr(${decimal}, '.') <= ${exponent} THEN true
      ELSE strlen(rtrim(split_part(${decimal}, '.', 2), '0')) <= ${exponent} END`;
  const fits = dropsNoise ? sql`CASE WHEN ${isExact} THEN true ELSE ${isFloatNoise(decimal, exponent)} END` : isExact;
  return sql`
    CASE WHEN ${fits}
      THEN try(([1, 10, 100, 1000, 10000][${exponent} + 1]::DECIMAL(5, 0) * ${decimal}::DECIMAL(23, 4))::BIGINT) END`;
}

/** The same, but a fraction of the minor unit is rounded to the nearest, and a half away from zero. */
export const rounded = (decimal: Sql, exponent: Sql): Sql =>
  sql`try(([1, 10, 100, 1000, 10000][${exponent} + 1]::DECIMAL(5, 0) * ${decimal}::DECIMAL(31, 12))::BIGINT)`;
