import { mapOf } from '../core/options/collections.js';
import { isPlainObject, type Kind } from '../core/options/schema.js';
import { wholeNumber } from '../core/options/values.js';

/** The days that customers have to pay, under a part of the payment method's name or under `default`. */
export type Terms = Record<string, number>;

export const ANY_METHOD = 'default';
export const DEFAULT_TERMS_DAYS = 14;

const days = wholeNumber(0, 36_500, 'days');
const byMethod = mapOf(days, 'a number of days, or a payment method and its days, such as invoice=30');

/** A number alone is for every payment method that has none of its own. */
export const terms: Kind<number | Readonly<Terms>, Terms> = {
  json: { anyOf: [days.json, byMethod.json] },
  fromFlags: (texts, spot) =>
    byMethod.fromFlags?.(
      texts.map((text) => (text.includes('=') ? text : `${ANY_METHOD}=${text}`)),
      spot,
    ),
  check(value, spot) {
    if (!isPlainObject(value)) return { [ANY_METHOD]: days.check(value, spot) };
    const pairs = Object.entries(byMethod.check(value, spot));
    return Object.fromEntries(pairs.map(([method, its]) => [method.trim().toLowerCase() || ANY_METHOD, its]).sort());
  },
};
