import { BREAK_KINDS } from '../breaks/catalogue.js';

/** The statuses of an order whose own words would puzzle a bookkeeper. */
export const STATUS_TITLES: Readonly<Record<string, string>> = {
  partially_refunded: 'Partly refunded',
  under_captured: BREAK_KINDS.under_captured.title,
  over_captured: BREAK_KINDS.over_captured.title,
  over_refunded: BREAK_KINDS.over_refunded.title,
};
