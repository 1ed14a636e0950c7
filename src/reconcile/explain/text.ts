import { formatMoney } from '../../core/currencies.js';
import { momentInWords } from '../../core/plain-time.js';
import { count, printable, style, table } from '../../core/terminal.js';
import { cutoffInZone } from '../../core/time.js';
import { plural } from '../../core/words.js';
import { describeOrigin, MORE, type Origin } from '../../steps/origin.js';
import { wordsOf } from '../breaks/catalogue.js';
import { describeDecided } from '../breaks/decisions/text.js';
import type { Break } from '../breaks/list/queries.js';
import { DOWNLOAD_SOURCE } from '../breaks/rules/excuses/model.js';
import { hasEnded } from '../breaks/rules/model.js';
import { describeSuggestion, versionLine } from '../breaks/text.js';
import type { MatchRow } from '../rows.js';
import type { BankStory } from './bank.js';
import type { Fate } from './fates.js';
import type { BankLine, MovementEntry, PayoutStory } from './payout.js';
import type { ReconciliationStory } from './reconciliation.js';
import type { OrderSums, RecordStory, TimelineEntry } from './story.js';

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

/** The job's zone, in which a time near midnight has the day that the books give it. */
type Zone = string | null;

const timeIn = (zone: Zone, instant: string | null): string => (instant ? cutoffInZone(instant, zone) : '(no time)');

function describeFate(heading: string, entry: Fate & Origin): string {
  const { outcome, label, rule } = entry;
  const why = `${label === outcome ? '' : ` (${label})`}: ${rule}`;
  const fate = outcome === 'counted' ? outcome : outcome.replace('_', ' ') + why;
  return [printable(heading), `  ${style(OUTCOME_STYLES[outcome], fate)}`, `  ${describeOrigin(entry)}`].join('\n');
}

const subject = ({ kind, record_id }: { kind: string; record_id: string | null }): string =>
  `${kind.replaceAll('_', ' ')} ${record_id ?? '(no id)'}`;

function describeEntry(entry: TimelineEntry, zone: Zone): string {
  const { parent_id, amount_minor, currency, state, posted_at, received_at } = entry;
  const details = [
    subject(entry) + (parent_id ? ` of ${parent_id}` : ''),
    money(amount_minor, currency),
    state,
    posted_at && posted_at !== received_at && `posted ${timeIn(zone, posted_at)}`,
  ];
  return describeFate(`${timeIn(zone, received_at)}  ${details.filter(Boolean).join(', ')}`, entry);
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
  const name = order.order_number ?? order.order_id;
  const verdict = printable(`Order ${name} is ${order.status}: ${order.rule}.`);
  return [style('bold', verdict), table(['', order.currency, ''], rows)].join('\n');
}

function describeMatches(matches: readonly MatchRow[]): string {
  const lines = matches.map(({ payment_id, order_id, amount_minor, currency, method, reason }) => {
    const link = `${money(amount_minor, currency)} of ${payment_id} is linked to order ${order_id}`;
    return `${link} by ${method.replaceAll('_', ' ')}: ${reason}.`;
  });
  return lines.map(printable).join('\n');
}

function describeRecord(story: RecordStory, isBreak: boolean, zone: Zone): string[] {
  const { timeline, orders, exceptions, kinds, truncated } = story;
  const overRefunded = exceptions.filter((row) => row.reason === 'over_refunded');
  return [
    // An order that was asked for by its number has another id.
    kinds.length > 0 || orders.length > 0 || isBreak ? '' : 'No record has this id, but these rows name it:',
    timeline.map((entry) => describeEntry(entry, zone)).join('\n'),
    truncated ? MORE : '',
    describeMatches(story.matches),
    overRefunded.map((row) => printable(`More was refunded on capture ${row.record_id} than it took.`)).join('\n'),
    ...orders.map(describeSums),
    orders.length === 0 ? style('bold', 'No accepted order has any of this.') : '',
  ];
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

function describeMovement(entry: MovementEntry, zone: Zone): string {
  const { posted_at, net_minor, fee_minor, currency } = entry;
  const fee = fee_minor ? ` after a fee of ${money(fee_minor, currency)}` : '';
  return describeFate(`${timeIn(zone, posted_at)}  ${subject(entry)}, ${money(net_minor, currency)}${fee}`, entry);
}

const describeAmount = (minor: bigint, currency: string): string =>
  minor < 0n ? `debit of ${money(-minor, currency)}` : `credit of ${money(minor, currency)}`;

function describeCredit(line: BankLine): string {
  const { day, amount_minor, currency, matched } = line;
  const heading = `${day}  ${describeAmount(amount_minor, currency)}, ${matched ? 'matched' : 'not matched'}`;
  return `${printable(heading)}\n  ${describeOrigin(line)}`;
}

function describePayout({ timeline, batches, deposits, bank, truncated }: PayoutStory, zone: Zone): string[] {
  const deposit = ({ amount_minor, currency, expected_by, status, rule }: PayoutStory['deposits'][number]): string =>
    style(
      'bold',
      `At the bank, ${money(amount_minor, currency)} expected by ${expected_by} has the status ${status}: ${rule}.`,
    );
  return [
    timeline.map((entry) => describeMovement(entry, zone)).join('\n'),
    truncated ? MORE : '',
    ...batches.map(describeBatch),
    [...deposits.map(deposit), ...bank.map(describeCredit)].join('\n'),
  ];
}

function describeBank({ lines, listings, gaps }: BankStory): string[] {
  const verdicts = lines.flatMap(({ booked_on, account, amount_minor, currency, status, matched_to, rule }) => [
    printable(`${booked_on}  ${describeAmount(amount_minor, currency)}${account ? ` in account ${account}` : ''}`),
    ...listings.map((listing) => `  ${describeOrigin(listing)}`),
    style('bold', printable(`The line has the status ${status}${matched_to ? ` (${matched_to})` : ''}: ${rule}.`)),
  ]);
  const unlisted = gaps.map(
    ({ first_day, last_day, amount_minor, currency }) =>
      `From ${first_day} to ${last_day}, the balance shows a net ${describeAmount(amount_minor, currency)} that no line lists.`,
  );
  return [[...verdicts, ...unlisted].join('\n')];
}

function describeMissing({ missing, truncated }: Extract<ReconciliationStory, { kind: 'break' }>): string[] {
  if (missing.length === 0) return ['Its rows are not among the inputs of this run.'];
  const rows = missing.map((each) => [each.file, each.kind, each.id, money(each.amount, each.currency), each.postedAt]);
  return [
    'An earlier run counted these records, and they are not among the inputs of this run.',
    table(['File', 'Kind', 'Id', 'Amount', 'Posted'], rows),
    truncated ? `These are the ${count(missing.length)} largest.` : '',
  ];
}

function describeBreaks(breaks: readonly Break[], zone: Zone): string {
  const when = (instant: string): string => momentInWords(instant, zone ?? 'UTC');
  const lines = breaks.flatMap((each) => {
    const { id, kind, amount, currency, ageDays, change, standing, acceptance, notes, assignee, followUp } = each;
    const facts = [
      kind,
      money(amount, currency),
      ageDays !== null && `${plural(ageDays, 'day')} old`,
      change,
      standing,
      assignee && `assigned to ${assignee}`,
      followUp && `follow up on ${followUp}`,
    ];
    const words = wordsOf(kind);
    const lapsed = standing === 'accepted' ? '' : ', before its facts changed';
    return [
      `Break ${id}: ${facts.filter(Boolean).join(', ')}.`,
      ...(acceptance
        ? [`  ${acceptance.by} accepted it on ${when(acceptance.at)}${lapsed}: ${acceptance.reason}`]
        : []),
      ...(hasEnded(change) ? [] : [`  ${words.meaning} The amount is ${words.amount}.`]),
      ...(each.why ? [`  ${each.why}${each.waitsFor ? ` It is counted under ${each.waitsFor}.` : ''}`] : []),
      ...(hasEnded(change) || standing === 'accepted' || (each.why && standing !== 'open')
        ? []
        : [`  What to do: ${words.remedy}`]),
      ...each.suggestions.map((suggestion) => `  It may be for ${describeSuggestion(suggestion)}.`),
      ...each.versions.map((version) => `  Version ${versionLine(version)}.`),
      ...(describeDecided(each) ? [`  Note: ${describeDecided(each)}.`] : []),
      ...notes.map(({ by, at, text }) => `  ${by} noted on ${when(at)}: ${text}`),
    ];
  });
  return lines.map(printable).join('\n');
}

function describeWaiting(waiting: readonly Break[]): string {
  const rows = waiting.map((each) => [
    each.orderNumber ?? '',
    each.id,
    wordsOf(each.kind).title,
    money(each.amount, each.currency),
  ]);
  return rows.length > 0 ? `These wait for it:\n${table(['Order', 'Break', 'Kind', 'Amount'], rows)}` : '';
}

export function describeStory(story: ReconciliationStory, id: string, zone: Zone): string[] {
  const [first, ...waiting] = story.breaks;
  if (first?.source === DOWNLOAD_SOURCE) return [describeBreaks([first], zone), describeWaiting(waiting)];
  const breaks = describeBreaks(story.breaks, zone);
  switch (story.kind) {
    case 'record': {
      const isBreak = story.breaks.some((each) => each.id === id);
      return [...describeRecord(story, isBreak, zone), breaks];
    }
    case 'payout':
      return [...describePayout(story, zone), breaks];
    case 'bank':
      return [...describeBank(story), breaks];
    case 'break':
      return [...describeMissing(story), breaks];
  }
}
