import { plural, style, table } from '../../core/terminal.js';
import { cutoffInZone } from '../../core/time.js';
import { figureText } from '../../files/write/overview.js';
import { describeBreakSummary } from '../breaks/text.js';
import type { ReconcileSummary } from './index.js';
import { reconciliationSections, shownZone } from './sections.js';

const total = (counts: Record<string, number>): number => Object.values(counts).reduce((sum, value) => sum + value, 0);

export function describeReconciliation(summary: ReconcileSummary): string[] {
  const { cutoff, orders, exceptions } = summary;
  const timezone = shownZone(summary);
  const found = `${plural(total(orders), 'order')} and ${plural(total(exceptions), 'exception')}`;
  const tables = reconciliationSections(summary).map(({ header, rows }) => {
    const cells = rows.map((row) => row.map(figureText));
    return table(header, cells);
  });
  return [
    style('bold', `${found} as of ${cutoffInZone(cutoff, timezone)}`),
    ...tables,
    ...describeBreakSummary(summary.breaks, timezone, summary.nothingReconciled),
  ];
}
