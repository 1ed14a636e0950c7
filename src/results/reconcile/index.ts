import { formatInstant } from '../../formats/time.js';
import { sortedLedger } from '../../rules/reconcile/books.js';
import type { ReconcileSettings } from '../../rules/reconcile/settings.js';
import type { Tally } from '../../rules/reconcile/summary.js';
import { accounting } from '../../rules/reconcile/totals.js';
import { sql } from '../../tables/sql.js';
import type { JobResults } from '../job-results.js';
import { booksOf, layerOf } from './layers.js';
import { readingNotices } from './notices.js';

export interface ReconcileSummary extends Tally {
  /** ISO 8601, in UTC. */
  cutoff: string;
  /** The zone in which the cutoff was given. */
  timezone: string;
}

export const reconcileResults: JobResults<ReconcileSettings, ReconcileSummary> = {
  outcome(home, run) {
    const { cutoff, counts, tally } = layerOf(home, run.id).facts;
    const summary = { cutoff: formatInstant(BigInt(cutoff)), timezone: run.request.settings.timezone, ...tally };
    return { counts, summary, notices: readingNotices(home, run.id) };
  },

  async output(home, run) {
    const layer = layerOf(home, run.id);
    const books = await booksOf(home, layer);
    const sorted = {
      orders: sql`FROM ${books.orders} ORDER BY order_id`,
      ledger: sortedLedger(books),
      exceptions: sql`
        FROM ${books.exceptions}
        ORDER BY source, record_id, reason, parent_id, currency, amount_minor, posted_at, received_at`,
      accounting: sql`FROM ${accounting(await home.checkpoints.read(layer, 'totals'))} ORDER BY source, currency`,
    };
    const tables = Object.entries(sorted).map(([name, rows]) => ({ name, rows, count: layer.facts.counts[name] ?? 0 }));
    return { tables, attachments: [] };
  },
};
