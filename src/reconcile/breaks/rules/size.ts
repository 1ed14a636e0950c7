import iso4217 from 'currency-codes';
import { exponentOf } from '../../../core/currencies.js';
import { type Relation, sql } from '../../../core/sql.js';

/**
 * The currencies whose prices run about ten times as high as in dollars or euros, then a hundred times, and so on.
 * That is no exchange rate, and it only ever orders a list.
 */
const BY_EXTRA_DIGITS = [
  'AED BOB BRL BWP CNY CZK DKK GHS GTQ HKD HNL ILS MAD MDL MOP MVR MXN MYR NAD NOK PEN PLN QAR RON SAR SCR SEK TTD TWD ZAR',
  'ALL BDT CVE DJF DOP DZD EGP ETB INR ISK JMD JPY KES KGS LKR MKD MUR MZN NIO NPR PHP PKR RSD RUB THB TRY UAH UYU VUV XPF',
  'AMD AOA ARS BIF CDF CLP CRC HUF IQD KMF KRW KZT MMK MWK NGN RWF TZS XAF XOF',
  'COP GNF IDR KHR LAK MGA MNT PYG UGX UZS VND',
  'IRR LBP',
].map((codes) => codes.split(' '));

/** Four decimals, and five extra digits. */
const MOST_DIGITS = 9;

function weightOf(currency: string): number {
  const extraDigits = BY_EXTRA_DIGITS.findIndex((codes) => codes.includes(currency)) + 1;
  return 10 ** (MOST_DIGITS - exponentOf(currency) - extraDigits);
}

/** Adds each break's `size`: its amount on a scale that all currencies share, so that 5,000 JPY ranks with 50.00 USD. */
export function withSize(breaks: Relation): Relation {
  const usual = weightOf('USD');
  const others = iso4217.codes().filter((currency) => weightOf(currency) !== usual);
  return sql`
    SELECT break.*, amount_minor::HUGEINT * coalesce(weight, ${usual}) AS size
    FROM ${breaks} AS break
    LEFT JOIN (SELECT unnest(${others}) AS currency, unnest(${others.map(weightOf)}) AS weight) USING (currency)`;
}

export const LARGEST_FIRST = sql`size DESC NULLS LAST, source, subject`;
