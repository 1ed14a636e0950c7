import type { Explanation } from '../../../audit/explain.js';
import type { TransactionStory } from '../../../card/explain.js';
import { formatMoney } from '../../../core/currencies.js';
import { cutoffInZone } from '../../../core/time.js';
import type { Break } from '../../../library/breaks/list.js';
import type { EventStory } from '../../../normalize/explain.js';
import type { Fate } from '../../../reconcile/explain/fates.js';
import type { Origin } from '../../../reconcile/explain/origins.js';
import type { BankLine, MovementEntry, PayoutStory } from '../../../reconcile/explain/payout.js';
import type { OrderSums, RecordStory, TimelineEntry } from '../../../reconcile/explain/story.js';
import { count, plural, printable, style, table } from '../../text.js';
import { describeRows } from './rows.js';

const MORE = 'There are more rows than are listed; "daybook sql" gives them all.';
const OUTCOME_STYLES = {
  counted: 'green',
  duplicate: 'dim',
  superseded: 'dim',
  set_aside: 'dim',
  unmatched: 'yellow',
  left_out: 'yellow',
} as const;

export function money(minor: bigint | null, currency: string | null): string {
  return minor === null ? 'no amount' : `${formatMoney(minor, currency ?? '')} ${currency ?? ''}`.trimEnd();
}

const describeOrigin = ({ file, line, text }: Origin): string => style('dim', printable(`${file}:${line}  ${text}`));

function describeFate(heading: string, entry: Fate & Origin): string {
  const { outcome, label, rule } = entry;
  const why = `${label === outcome ? '' : ` (${label})`}: ${rule}`;
  const fate = outcome === 'counted' ? outcome : outcome.replace('_', ' ') + why;
  return [printable(heading), `  ${style(OUTCOME_STYLES[outcome], fate)}`, `  ${describeOrigin(entry)}`].join('\n');
}

const subject = ({ kind, record_id }: { kind: string; record_id: string | null }): string =>
  `${kind.replaceAll('_', ' ')} ${record_id ?? '(no id)'}`;

function describeEntry(entry: TimelineEntry): string {
  const { parent_id, amount_minor, currency, state, posted_at, received_at } = entry;
  const details = [
    subject(entry) + (parent_id ? ` of ${parent_id}` : ''),
    money(amount_minor, currency),
    state,
    posted_at && posted_at !== received_at && `posted ${posted_at}`,
  ];
  return describeFate(`${received_at ?? '(no time)'}  ${details.filter(Boolean).join(', ')}`, entry);
}

function describeSums(order: OrderSums): string {
  const amount = (minor: bigint): string => formatMoney(minor, order.currency);
  const terms = (records: OrderSums['captures'], all: bigint): string => {
    const listed = records.map(({ record_id, amount_minor }) => `${record_id} ${amount(amount_minor)}`);
    const unlisted = Number(all) - records.length;
    return [...listed, ...(unlisted > 0 ? [`${count(unlisted)} not listed`] : [])].join(' + ');
  };
  const rows = [
    ['ordered', amount(order.expected_minor), ''],
    ['captured', amount(order.captured_minor), terms(order.captures, order.capture_count)],
    ['refunded', amount(order.refunded_minor), terms(order.refunds, order.refund_count)],
    ['net', amount(order.net_minor), 'captured - refunded'],
    ['balance', amount(order.balance_minor), 'ordered - net'],
  ];
  const verdict = printable(`Order ${order.order_id} is ${order.status}: ${order.rule}.`);
  return [style('bold', verdict), table(['', order.currency, ''], rows)].join('\n');
}

function describeStory(story: RecordStory, isBreak: boolean): string[] {
  const { timeline, orders, exceptions, kinds, truncated } = story;
  const overRefunded = exceptions.filter((row) => row.reason === 'over_refunded');
  return [
    kinds.length > 0 || isBreak ? '' : 'These rows give it as a name or as their parent:',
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

function describeBatch(batch: PayoutStory['batches'][number]): string {
  const sums = ['gross', 'refunds', 'fees', 'disputes', 'other', 'net', 'paid_out', 'difference'] as const;
  const how: Record<string, string> = {
    net: 'gross - refunds - fees - disputes + other',
    difference: 'net - paid out',
  };
  const rows = sums.flatMap((name) => {
    const minor = batch[`${name}_minor`];
    return minor === null ? [] : [[name.replace('_', ' '), formatMoney(minor, batch.currency), how[name] ?? '']];
  });
  const verdict = printable(`The ${batch.processor} batch has the status ${batch.status}: ${batch.rule}.`);
  return [style('bold', verdict), table(['', batch.currency, ''], rows)].join('\n');
}

function describeMovement(entry: MovementEntry): string {
  const { posted_at, net_minor, fee_minor, currency } = entry;
  const fee = fee_minor ? ` after a fee of ${money(fee_minor, currency)}` : '';
  return describeFate(`${posted_at ?? '(no time)'}  ${subject(entry)}, ${money(net_minor, currency)}${fee}`, entry);
}

function describeCredit(line: BankLine): string {
  const { day, amount_minor, currency, matched } = line;
  const heading = `${day}  credit of ${money(amount_minor, currency)}, ${matched ? 'matched' : 'not matched'}`;
  return `${printable(heading)}\n  ${describeOrigin(line)}`;
}

function describePayout({ timeline, batches, deposits, bank, truncated }: PayoutStory): string[] {
  const deposit = ({ amount_minor, currency, expected_by, status, rule }: PayoutStory['deposits'][number]): string =>
    style('bold', `At the bank, ${money(amount_minor, currency)} expected by ${expected_by} is ${status}: ${rule}.`);
  return [
    timeline.map(describeMovement).join('\n'),
    truncated ? MORE : '',
    ...batches.map(describeBatch),
    [...deposits.map(deposit), ...bank.map(describeCredit)].join('\n'),
  ];
}

const DISPUTES: Record<string, string> = {
  dispute_open: 'The payment is disputed. The money is withheld, and no file shows a decision yet.',
  dispute_lost: 'The payment was disputed, and this much of it is lost.',
};

function describeMissing({ missing, truncated }: Extract<Explanation, { kind: 'break' }>): string[] {
  if (missing.length === 0) return ['Its rows are not among the inputs of this run.'];
  const rows = missing.map((each) => [each.file, each.kind, each.id, money(each.amount, each.currency), each.postedAt]);
  return [
    'An earlier run counted these records, and they are not among the inputs of this run.',
    table(['File', 'Kind', 'Id', 'Amount', 'Posted'], rows),
    truncated ? `These are the ${count(missing.length)} largest.` : '',
  ];
}

function describeBreaks(breaks: readonly Break[]): string {
  const lines = breaks.flatMap(({ id, kind, amount, currency, ageDays, change, standing, acceptance }) => {
    const facts = [
      kind,
      money(amount, currency),
      ageDays !== null && `${plural(ageDays, 'day')} old`,
      change,
      standing,
    ];
    const lapsed = standing === 'accepted' ? '' : ', before its facts changed';
    return [
      `Break ${id}: ${facts.filter(Boolean).join(', ')}.`,
      ...(kind in DISPUTES && change !== 'resolved' ? [`  ${DISPUTES[kind]}`] : []),
      ...(acceptance ? [`  ${acceptance.by} accepted it at ${acceptance.at}${lapsed}: ${acceptance.reason}`] : []),
    ];
  });
  return lines.map(printable).join('\n');
}

export function describeExplanation(explanation: Explanation): string[] {
  const { id, run, cutoff, timezone } = explanation;
  const asOf = cutoff ? `, as of ${cutoffInZone(cutoff, timezone)}` : '';
  const heading = style('bold', printable(`${id} in run ${run}${asOf}`));
  switch (explanation.kind) {
    case 'record':
      return [
        heading,
        ...describeStory(
          explanation,
          explanation.breaks.some((each) => each.id === id),
        ),
        describeBreaks(explanation.breaks),
      ];
    case 'payout':
      return [heading, ...describePayout(explanation), describeBreaks(explanation.breaks)];
    case 'break':
      return [heading, ...describeMissing(explanation), describeBreaks(explanation.breaks)];
    case 'event':
      return [heading, ...describeEvents(explanation)];
    case 'transaction':
      return [heading, ...describeTransactions(explanation)];
  }
}
