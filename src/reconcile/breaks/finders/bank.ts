import { sql, timestamp } from '../../../core/sql.js';
import { gapBreaks, unexplainedCredits } from '../../bank/rules/breaks.js';
import { settlementTable } from '../../settlement/stored.js';
import type { Finder } from './finder.js';

export const bankFinder: Finder = {
  sources: ['bank'],
  scope: 'whole',
  orderOf: sql`parent_id`,
  async find({ home, run, books }) {
    const bank = await settlementTable(home, run.id, 'bank');
    return bank && unexplainedCredits(bank, timestamp(books.cutoff), run.request.settings.timezone);
  },
};

export const balanceFinder: Finder = {
  sources: ['balance'],
  scope: 'whole',
  async find({ home, run, books }) {
    const gaps = await settlementTable(home, run.id, 'gaps');
    return gaps && gapBreaks(gaps, timestamp(books.cutoff), run.request.settings.timezone);
  },
};
