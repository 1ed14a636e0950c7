import type { EventStory } from '../../audit/explain/events.js';
import type { Explanation } from '../../audit/explain/index.js';
import type { OrderSums, RecordStory, TimelineEntry } from '../../audit/explain/story.js';
import type { TransactionStory } from '../../audit/explain/transactions.js';
import type { Origin } from '../../audit/origins.js';
import { formatMoney } from '../../formats/currencies.js';
import { count, printable, style, table } from '../text.js';
import { describeRows } from './audit-rows.js';

const MORE = 'There are more rows than are listed; "daybook sql" gives them all.';
const OUTCOME_STYLES = { counted: 'green', duplicate: 'dim', unmatched: 'yellow', left_out: 'yellow' } as const;

export function money(minor: bigint | null, currency: string | null): string {
  return minor === null ? 'no amount' : `${formatMoney(minor, currency ?? '')} ${currency ?? ''}`.trimEnd();
}

const describeOrigin = ({ file, line, text }: Origin): string => style('dim', printable(`${file}:${line}  ${text}`));

function describeEntry(entry: TimelineEntry): string {
  const { source, record_id, parent_id, amount_minor, currency, posted_at, received_at, outcome, label, rule } = entry;
  const what = `${source} ${record_id ?? '(no id)'}${parent_id ? ` of ${parent_id}` : ''}`;
  const posted = posted_at && posted_at !== received_at ? `, posted ${posted_at}` : '';
  const why = { counted: '', duplicate: `: ${rule}` }[outcome as string] ?? ` (${label}): ${rule}`;
  return [
    printable(`${received_at ?? '(no time)'}  ${what}, ${money(amount_minor, currency)}${posted}`),
    `  ${style(OUTCOME_STYLES[outcome], outcome.replace('_', ' ') + why)}`,
    `  ${describeOrigin(entry)}`,
  ].join('\n');
}

function describeSums(order: OrderSums): string {
  const amount = (minor: bigint): string => formatMoney(minor, order.currency);
  const terms = (records: OrderSums['captures']): string =>
    records.map(({ record_id, amount_minor }) => `${record_id} ${amount(amount_minor)}`).join(' + ');
  const rows = [
    ['ordered', amount(order.expected_minor), ''],
    ['captured', amount(order.captured_minor), terms(order.captures)],
    ['refunded', amount(order.refunded_minor), terms(order.refunds)],
    ['net', amount(order.net_minor), 'captured - refunded'],
    ['balance', amount(order.balance_minor), 'ordered - net'],
  ];
  const verdict = printable(`Order ${order.order_id} is ${order.status}: ${order.rule}.`);
  return [style('bold', verdict), table(['', order.currency, ''], rows)].join('\n');
}

function describeStory(id: string, story: RecordStory): string[] {
  const { timeline, orders, exceptions, feeds, truncated } = story;
  const isDelivered = timeline.some((entry) => entry.record_id === id);
  const overRefunded = exceptions.filter((row) => row.reason === 'over_refunded');
  return [
    isDelivered ? '' : printable(`No file has ${feeds.join(' or ')} ${id}, but these name it:`),
    timeline.map(describeEntry).join('\n'),
    truncated ? MORE : '',
    overRefunded.map((row) => printable(`More was refunded on capture ${row.record_id} than it took.`)).join('\n'),
    ...orders.map(describeSums),
    orders.length === 0 ? style('bold', 'No accepted order has any of this.') : '',
  ];
}

function describeEvents({ records, order, lines, truncated }: EventStory): string[] {
  const fate = (reasons: readonly string[]): string =>
    reasons.length === 0 ? style('green', 'accepted') : style('yellow', `rejected: ${reasons.join(', ')}`);
  const listed = records.map((record) => `${fate(record.reasons)}\n  ${describeOrigin(record)}`).join('\n');
  const story = [listed, truncated ? MORE : ''];
  if (!order) return [...story, style('bold', 'It is in no order.')];

  const amount = (minor: bigint): string => formatMoney(minor, order.currency);
  const rows = lines.map((line) => [
    line.line_id,
    line.sku,
    count(line.quantity),
    amount(line.unit_price_minor),
    amount(line.gross_minor),
  ]);
  const total = ['Total', '', '', '', amount(order.gross_minor)];
  return [...story, table(['Line', 'SKU', 'Quantity', 'Unit price', order.currency], [...rows, total])];
}

function describeTransactions({ transactions, truncated }: TransactionStory): string[] {
  const described = transactions.map(({ row, rule, ...origin }) =>
    [describeOrigin(origin), describeRows(Object.keys(row), [row]), style('bold', `Why: ${rule}.`)].join('\n'),
  );
  return [...described, truncated ? MORE : ''];
}

export function describeExplanation(explanation: Explanation): string[] {
  const { id, run, cutoff } = explanation;
  const heading = (what: string): string =>
    style('bold', printable(`${what} ${id} in run ${run}${cutoff ? `, as of ${cutoff}` : ''}`));
  if (explanation.kind === 'event') return [heading('Order'), ...describeEvents(explanation)];
  if (explanation.kind === 'transaction') return [heading('Transaction'), ...describeTransactions(explanation)];
  const feeds = explanation.feeds.join(' and ');
  return [heading(feeds.charAt(0).toUpperCase() + feeds.slice(1)), ...describeStory(id, explanation)];
}
