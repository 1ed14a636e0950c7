import { formatMoney } from '../../core/currencies.js';
import type { NormalizeSummary } from '../../normalize/results.js';
import { count, plural, style, table } from '../text.js';

export function describeNormalization({ counts, reasons, money }: NormalizeSummary): string[] {
  const { orders, lines, rejects } = counts;
  const fates = `${plural(orders, 'order')} with ${plural(lines, 'line')}, and ${plural(rejects, 'reject')}`;
  const reasonRows = Object.entries(reasons).map(([reason, records]) => [reason, count(records)]);
  const moneyRows = money.map((row) => [row.currency, count(row.orders), formatMoney(BigInt(row.gross), row.currency)]);
  return [
    style('bold', `${plural(orders + rejects, 'record')}: ${fates}`),
    moneyRows.length > 0 ? table(['Currency', 'Orders', 'Gross'], moneyRows) : '',
    reasonRows.length > 0 ? table(['Reason', 'Rejects'], reasonRows) : '',
  ];
}
