import type { Diff } from '../../../audit/diff.js';
import { formatMoney } from '../../../core/currencies.js';
import { cutoffInZone } from '../../../core/time.js';
import type { Cause } from '../../../reconcile/diff/causes.js';
import type { ChangedOrder, RollForward } from '../../../reconcile/diff/reconciliations.js';
import type { OrderRow } from '../../../reconcile/rows.js';
import type { RunListing } from '../../../runs/report.js';
import { count, plural, printable, style, table } from '../../text.js';
import { money } from './explain.js';
import { describeDifferingRows, describeTableCounts } from './rows.js';

const SIDES = ['Before', 'After'] as const;
const NO_ROW = '(no order)';

const describeRun = ({ id, cutoff, timezone }: RunListing): string =>
  `run ${id}${cutoff ? ` (${cutoffInZone(cutoff, timezone)})` : ''}`;

function describeRollForward(lines: readonly RollForward[]): string {
  const rows = lines.map(({ currency, opening, late, reclassified, closing, ...line }) => [
    currency,
    ...[opening, line.new, late, reclassified, closing].map((minor) => formatMoney(minor, currency)),
  ]);
  return rows.length > 0 ? table(['Net', 'Opening', 'New', 'Late', 'Reclassified', 'Closing'], rows) : '';
}

function describeOrder({ order_id, before, after, causes, causeCount }: ChangedOrder): string {
  const state = (row: OrderRow | null): string =>
    row ? `${row.status}, net ${money(row.net_minor, row.currency)}` : NO_ROW;
  const cause = ({ change, kind, state, record_id, amount_minor, currency, file, line }: Cause): string =>
    `  ${change.padEnd(4)} ${kind} ${record_id}, ${money(amount_minor, currency)}${state ? `, ${state}` : ''}, at ${file}:${line}`;
  const more = causeCount > causes.length ? [`  … and ${count(causeCount - causes.length)} more`] : [];
  return [`${order_id}: ${state(before)} → ${state(after)}`, ...causes.map(cause), ...more].map(printable).join('\n');
}

export function describeDiff(diff: Diff): string[] {
  const { before, after, tables, rollForward, transitions = [], orders = [], changedOrders = 0 } = diff;
  const heading = style('bold', `From ${describeRun(before)} to ${describeRun(after)}`);
  const counts = describeTableCounts(tables, SIDES);
  if (!rollForward) return [heading, counts, ...tables.map((each) => describeDifferingRows(each, SIDES))];

  const moves = transitions.map((move) => [move.before ?? NO_ROW, move.after ?? NO_ROW, count(move.orders)]);
  const hidden = changedOrders - orders.length;
  return [
    heading,
    describeRollForward(rollForward),
    changedOrders === 0 ? 'No order changed.' : table(['Was', 'Is', 'Orders'], moves),
    [...orders.map(describeOrder), ...(hidden > 0 ? [`… and ${plural(hidden, 'more order')}; see --limit.`] : [])].join(
      '\n',
    ),
    counts,
  ];
}
