// The labels of the result tables, as a report says them to someone who has not read the docs.
import type { Figure, Section } from '../../files/write/overview.js';
import type { KnownSources } from '../../sources/layouts/source.js';
import { BREAK_KINDS } from '../breaks/catalogue.js';
import { THE_ORDERS } from '../breaks/rules/excuses/model.js';
import type { NamedBreak } from '../breaks/rules/tally.js';
import { STATUS_TITLES } from './status-titles.js';

type Dictionary = Readonly<Record<string, string>>;

/** By the heading of a section's first column. A label that is not here only loses its underscores. */
const LABELS: Readonly<Record<string, Dictionary>> = {
  Status: { paid: 'Paid in full', ...STATUS_TITLES },
  'Matched by': { decision: "A person's decision" },
  Reason: {
    ...Object.fromEntries(Object.entries(BREAK_KINDS).map(([kind, { title }]) => [kind, title])),
    not_yet_received: 'Received after the cutoff',
    not_yet_posted: 'Dated after the cutoff',
    unmatched_capture_order: 'Refund of a payment without an order',
  },
  'Set aside': {
    line_item: 'Further line of an order',
    order_refund_check: "An order's stated refund total",
    capture_refund_check: "A payment's stated refund total",
    capture: 'Payment',
    capture_reversal: 'Payment reversal',
  },
  Batch: {
    closed: 'Paid out, and agrees with its rows',
    differs: 'Paid out, and differs from its rows',
    carried_in: 'Paid out, with sales from before the books began',
    open: 'Not paid out yet',
    unstated: 'The files do not state the payout',
  },
  'At the bank': {
    matched: 'Credited',
    differs: 'Credited with another amount',
    ambiguous: 'Fits several credits',
    waiting: 'No statement for its days',
    missing: 'Not credited in time',
  },
  'Bank lines': { rule: 'Explained by a rule', other_debit: 'Other money out' },
};

const HEADINGS: Dictionary = {
  Captured: 'Paid',
  'Unmatched captures': 'Unmatched payments',
  Batch: 'Payout',
  Batches: 'Payouts at the processors',
};

/** By the source of a break, which is the first part of its id. */
const SUBJECTS: Dictionary = {
  order: 'Order',
  refunds: 'Order',
  capture: 'Payment',
  refund: 'Refund',
  bank: 'Bank line',
  file: 'File',
};
const PROCESSORS_SUBJECTS: Dictionary = { payout: 'payout', batch: 'payout', dispute: 'payment' };

const lookUp = (dictionary: Dictionary | undefined, key: string): string | undefined =>
  dictionary && Object.hasOwn(dictionary, key) ? dictionary[key] : undefined;

/** `cash_on_delivery` as "Cash on delivery". */
export const labelInWords = (label: string): string =>
  label.charAt(0).toUpperCase() + label.slice(1).replaceAll('_', ' ');

export const processorInWords = (processor: string, sources: KnownSources): string =>
  sources.find((source) => source.processor === processor)?.name ?? labelInWords(processor);

export function sectionInWords({ title = '', header, rows, ...same }: Section, sources: KnownSources): Section {
  const dictionary = LABELS[header[0] ?? ''];
  const inWords = (label: string): string => {
    // A kind of bank line is followed by its processor, or by the label that the user gave to a rule.
    const [, kind = '', name] = /^(.*?)(?:: (.*))?$/s.exec(label) ?? [];
    const said = lookUp(dictionary, kind) ?? processorInWords(kind, sources);
    if (name === undefined) return said;
    return `${said}: ${kind === 'rule' ? name : processorInWords(name, sources)}`;
  };
  return {
    ...same,
    title: HEADINGS[title] ?? title,
    header: header.map((heading) => HEADINGS[heading] ?? heading),
    rows: rows.map(([label, ...figures]): Figure[] => [inWords(String(label)), ...figures]),
  };
}

/** What a break is about, such as "Order #1783" or "Stripe payout po_1". */
export function subjectInWords(
  { id, orderNumber }: Pick<NamedBreak, 'id' | 'orderNumber'>,
  sources: KnownSources,
): string {
  const [source = '', ...parts] = id.split(':');
  const [processor = '', ...rest] = parts;
  const noun = lookUp(SUBJECTS, source);
  if (noun === 'Order') return `Order ${orderNumber ?? parts.join(':')}`;
  const ofOrder = orderNumber ? `, of order ${orderNumber}` : '';
  if (noun) return `${noun} ${parts.join(':')}${ofOrder}`;
  if (source === 'download')
    return `${processor === THE_ORDERS ? 'Order' : processorInWords(processor, sources)} files`;
  const itsNoun = lookUp(PROCESSORS_SUBJECTS, source);
  // Such a subject ends with its currency.
  return itsNoun ? `${processorInWords(processor, sources)} ${itsNoun} ${rest.slice(0, -1).join(' ')}${ofOrder}` : id;
}
