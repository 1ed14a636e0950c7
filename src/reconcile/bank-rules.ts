import { mapOf } from '../core/options/collections.js';
import { refusal } from '../core/options/schema.js';
import { text } from '../core/options/values.js';

const EXPECTED = 'a text and a label, such as Interest=interest';
const labels = mapOf(text, EXPECTED);

/** The option `bankRules`. A blank text would fit every line, and so hide every credit. */
export const bankRules: typeof labels = {
  ...labels,
  check(value, spot) {
    const rules = labels.check(value, spot);
    const blank = Object.keys(rules).find((wanted) => wanted.trim() === '');
    if (blank !== undefined) throw refusal(spot, `${blank}=${rules[blank]}`, EXPECTED);
    return rules;
  },
};
