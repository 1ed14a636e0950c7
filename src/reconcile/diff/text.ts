import { formatMoney } from '../../core/currencies.js';
import { count, printable, table } from '../../core/terminal.js';
import { plural } from '../../core/words.js';
import { money } from '../explain/text.js';
import type { OrderRow } from '../rows.js';
import type { Cause } from './causes.js';
import type { ChangedOrder, ReconciliationDiff, RollForward } from './reconciliations.js';

const NO_ROW = '(no order)';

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

export function describeChanges({ rollForward, transitions, orders, changedOrders }: ReconciliationDiff): string[] {
  const moves = transitions.map((move) => [move.before ?? NO_ROW, move.after ?? NO_ROW, count(move.orders)]);
  const hidden = changedOrders - orders.length;
  return [
    describeRollForward(rollForward),
    changedOrders === 0 ? 'No order changed.' : table(['Was', 'Is', 'Orders'], moves),
    [...orders.map(describeOrder), ...(hidden > 0 ? [`… and ${plural(hidden, 'more order')}; see --limit.`] : [])].join(
      '\n',
    ),
  ];
}
