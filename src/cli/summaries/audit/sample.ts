import { type Sample, type SampledItem, statementOf } from '../../../audit/sample/model.js';
import { formatMoney } from '../../../core/currencies.js';
import { plural } from '../../../core/words.js';
import type { TraceRow } from '../../../steps/job-sampling.js';
import { printable, shortPath, style } from '../../text.js';

const ROWS_SHOWN = 8;

const money = ({ amount_minor, currency }: Pick<TraceRow, 'amount_minor' | 'currency'>): string =>
  amount_minor === null || currency === null ? '' : `${formatMoney(amount_minor, currency)} ${currency}`;

const listed = (...parts: (string | null)[]): string => parts.filter(Boolean).join(', ');

function describeRow(row: TraceRow): string {
  const what = [row.kind.replaceAll('_', ' '), row.record_id].filter(Boolean).join(' ');
  return printable(`    ${row.file}:${row.line}  ${listed(what, money(row), row.outcome)}`);
}

/** Of a long trace, the rows that count come before repeats and an order's further lines. The last is the bank's. */
function worthShowing(trace: readonly TraceRow[]): readonly TraceRow[] {
  if (trace.length <= ROWS_SHOWN) return trace;
  const telling = trace.filter(({ kind, outcome }) => outcome !== 'duplicate' && kind !== 'line_item');
  return telling.length > ROWS_SHOWN ? [...telling.slice(0, ROWS_SHOWN - 1), ...telling.slice(-1)] : telling;
}

function describeItem(item: SampledItem, index: number): string {
  const { id, order_number, day, status, hits, trace, truncated } = item;
  const name = order_number && order_number !== id ? `${id} (${order_number})` : id;
  const heading = printable(
    `${index + 1}. ${listed(name, day, money(item), status, hits > 1 ? `${hits} hits` : null)}`,
  );
  const shown = worthShowing(trace);
  const hidden = trace.length - shown.length;
  const more = hidden > 0 ? [`    … and ${truncated ? 'over ' : ''}${hidden} more; --out writes the whole trace`] : [];
  return [style('bold', heading), ...shown.map(describeRow), ...more].join('\n');
}

export function describeSample(sample: Sample): string[] {
  const { items, out } = sample;
  const statement = statementOf(sample).map(printable);
  if (!out) return [...items.map(describeItem), ...statement];
  return [
    ...statement,
    `Wrote ${plural(items.length, 'item')}, their traces and the population to ${printable(shortPath(out))}.`,
  ];
}
