import { FEEDS } from '../../rules/deliveries.js';
import { recordBreaks } from '../rules/records.js';
import type { Finder } from './finder.js';

/** Orders that are short or over, and records that were left out or found no parent. */
export const recordFinder: Finder = {
  sources: FEEDS,
  scope: 'family',
  find: async ({ books }) => recordBreaks(books),
};
