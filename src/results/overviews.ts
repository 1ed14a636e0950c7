import type { Figure, Overview, Section } from '../formats/write/overview.js';
import type { CurrencyTotals } from '../rules/reconcile/summary.js';
import type { JobName } from '../store/request.js';
import type { Outcome } from './job-results.js';
import type { NormalizeSummary } from './normalize.js';
import type { ReconcileSummary } from './reconcile/index.js';

type Findings = Omit<Overview, 'notes'>;

const UNITS = 'On the other sheets, times are in UTC and amounts are in minor units: 1250 is 12.50 USD, or 1,250 JPY.';

/** Labels stay as the tables spell them, so that a reader can filter by one. */
function countsSection(header: string[], counts: Record<string, number>): Section {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return { header, rows: Object.entries(counts), total: ['Total', total] };
}

function moneyRow({ currency, expected, captured, refunded, net, ...unmatched }: CurrencyTotals): Figure[] {
  const amounts = [expected, captured, refunded, net, unmatched.unmatchedCaptures, unmatched.unmatchedRefunds];
  return [currency, ...amounts.map((minor) => ({ minor: BigInt(minor), currency }))];
}

function reconciliation({ cutoff, timezone, orders, exceptions, money }: ReconcileSummary): Findings {
  const zone = timezone === 'UTC' ? '' : ` (given in ${timezone})`;
  const moneyHeader = ['Currency', 'Ordered', 'Captured', 'Refunded', 'Net', 'Unmatched captures', 'Unmatched refunds'];
  return {
    title: 'Reconciliation',
    lead: [`As of ${cutoff.replace('T', ' ').replace('Z', ' UTC')}${zone}.`, UNITS],
    sections: [
      { header: moneyHeader, rows: money.map(moneyRow) },
      countsSection(['Status', 'Orders'], orders),
      countsSection(['Reason', 'Exceptions'], exceptions),
    ],
  };
}

function normalization({ counts, reasons, money }: NormalizeSummary): Findings {
  const moneyRows = money.map(({ currency, orders, gross }) => [currency, orders, { minor: BigInt(gross), currency }]);
  return {
    title: 'Normalized order events',
    lead: [UNITS],
    sections: [
      countsSection(['Outcome', 'Records'], { accepted: counts.orders, rejected: counts.rejects }),
      { header: ['Currency', 'Orders', 'Gross'], rows: moneyRows },
      // No total, since one reject can have several reasons.
      { header: ['Reason', 'Rejects'], rows: Object.entries(reasons) },
    ],
  };
}

const titled = (title: string) => (): Findings => ({ title, lead: ['Times are in UTC.'], sections: [] });

const FINDINGS: Record<JobName, (summary: never) => Findings> = {
  reconcile: reconciliation,
  normalize: normalization,
  'card-lag': titled('Card lag adjustment'),
  'card-redate': titled('Card date adjustment'),
};

export const overviewOf = (job: JobName, { summary, notices }: Outcome): Overview => ({
  ...FINDINGS[job](summary as never),
  notes: notices,
});
