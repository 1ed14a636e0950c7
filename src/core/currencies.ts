import iso4217 from 'currency-codes';
import { groupDigits } from './digits.js';
import { joinSql, type Sql, sql } from './sql.js';

const USUAL_EXPONENT = 2;

/** Currencies that ISO 4217 does not divide into hundredths. */
const UNUSUAL_EXPONENTS: ReadonlyMap<string, number> = new Map(
  iso4217.data.filter(({ digits }) => digits !== USUAL_EXPONENT).map(({ code, digits }) => [code, digits]),
);

/** How many decimals a currency has: 0 for JPY, 3 for KWD, and 2 for a code that ISO 4217 does not list. */
export const exponentOf = (currency: string): number => UNUSUAL_EXPONENTS.get(currency) ?? USUAL_EXPONENT;

/** `exponentOf` as an SQL `INTEGER`. */
export function exponentSql(currency: Sql): Sql {
  const branches = [...new Set(UNUSUAL_EXPONENTS.values())].map((exponent) => {
    const codes = [...UNUSUAL_EXPONENTS.keys()].filter((code) => exponentOf(code) === exponent);
    return sql`WHEN list_contains(${codes}, ${currency}) THEN ${exponent}`;
  });
  return sql`CASE ${joinSql(branches, ' ')} ELSE ${USUAL_EXPONENT} END`;
}

/** Minor units in the currency's own decimals, such as `1,234.50`, whatever the machine's locale. */
export function formatMoney(minor: bigint, currency: string): string {
  const exponent = exponentOf(currency);
  const digits = String(minor < 0n ? -minor : minor).padStart(exponent + 1, '0');
  const point = digits.length - exponent;
  const whole = groupDigits(digits.slice(0, point));
  const fraction = exponent > 0 ? `.${digits.slice(point)}` : '';
  return `${minor < 0n ? '-' : ''}${whole}${fraction}`;
}

/** The same without separators, such as `1234.50`, for another program to read. */
export const plainMoney = (minor: bigint, currency: string): string => formatMoney(minor, currency).replaceAll(',', '');
