import { matching } from '../core/options/values.js';
import { READING_HEADING } from '../files/read/options.js';

export const CURRENCY_OPTION = {
  kind: matching(/^[A-Z]{3}$/, "a currency's code in capitals, such as EUR"),
  flag: '--currency <code>',
  help: "Use this currency for a shop's export that names none.",
  heading: READING_HEADING,
} as const;
