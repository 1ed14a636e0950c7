import { sql } from '../../../core/sql.js';
import { FEEDS } from '../../rules/deliveries.js';
import { recordBreaks } from '../rules/records.js';
import type { Finder } from './finder.js';

/** Orders that are short or over, and records that were left out or found no parent. */
export const recordFinder: Finder = {
  sources: FEEDS,
  scope: 'family',
  orderOf: sql`CASE source WHEN 'order' THEN subject WHEN 'capture' THEN parent_id END`,
  find: async ({ books }) => recordBreaks(books),
};
