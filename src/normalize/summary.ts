import { formatMoney } from '../core/currencies.js';
import { count, style, table } from '../core/terminal.js';
import { plural } from '../core/words.js';
import { countsSection, UNITS } from '../files/write/overview.js';
import type { Findings } from '../steps/job.js';
import type { NormalizeSummary } from './results.js';

export function describeNormalization({ counts, reasons, money }: NormalizeSummary): string[] {
  const { orders, lines, rejects } = counts;
  const fates = `${plural(orders, 'order')} with ${plural(lines, 'line')}, and ${plural(rejects, 'reject')}`;
  const reasonRows = Object.entries(reasons).map(([reason, records]) => [reason, count(records)]);
  const moneyRows = money.map((row) => [row.currency, count(row.orders), formatMoney(BigInt(row.gross), row.currency)]);
  return [
    style('bold', `${plural(orders + rejects, 'record')} gave ${fates}.`),
    moneyRows.length > 0 ? table(['Currency', 'Orders', 'Gross'], moneyRows) : '',
    reasonRows.length > 0 ? table(['Reason', 'Rejects'], reasonRows) : '',
  ];
}

export function normalizationOverview({ counts, reasons, money }: NormalizeSummary): Findings {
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
