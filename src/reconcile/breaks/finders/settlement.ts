import { sql, timestamp } from '../../../core/sql.js';
import { settlementTable } from '../../settlement/stored.js';
import { batchBreaks, disputeBreaks, payoutBreaks } from '../rules/settlement.js';
import type { Finder } from './finder.js';

export const batchFinder: Finder = {
  sources: ['batch'],
  scope: 'whole',
  isNamedByParent: true,
  isExplainedByParent: true,
  async find({ home, run }) {
    const batches = await settlementTable(home, run.id, 'settlement');
    return batches && batchBreaks(batches);
  },
};

export const payoutFinder: Finder = {
  sources: ['payout'],
  scope: 'whole',
  isNamedByParent: true,
  isExplainedByParent: true,
  async find({ home, run, books }) {
    const deposits = await settlementTable(home, run.id, 'deposits');
    return deposits && payoutBreaks(deposits, timestamp(books.cutoff), run.request.settings.timezone);
  },
};

export const disputeFinder: Finder = {
  sources: ['dispute'],
  scope: 'whole',
  orderOf: sql`parent_id`,
  isExplainedByParent: true,
  async find({ home, run }) {
    const disputes = await settlementTable(home, run.id, 'disputes');
    return disputes && disputeBreaks(disputes);
  },
};
