import { nameKey } from '../../files/read/columns.js';
import type { TableColumn } from '../../files/read/model.js';
import { ROUNDED_ID } from '../../files/read/values/ids.js';
import type { Feed } from '../layouts/layout.js';

/** Names that other systems give each field, the likeliest first. They are only ever suggested, never assumed. */
const LIKELY_NAMES: Readonly<Record<string, readonly RegExp[]>> = {
  order_id: [/^order(id|no|number|ref|reference)?$/, /^invoice(id|no|number)?$/],
  capture_id: [/^(capture|payment|charge|transaction|txn)(id|no|number|ref|reference)?$/],
  refund_id: [/^(refund|credit(note)?)(id|no|number|ref|reference)?$/],
  currency: [/^(order)?currency(code)?$/, /currency|^ccy$|^curr?$/],
  amount: [
    /^(order|grand|invoice)total/,
    /^total(amount|price|value|gross|cents|minor|incl.*)?$|^gesamt(betrag|summe)?$/,
    /^(order)?(amount|gross)/,
    /total/,
    /amount|gross|value|price|cents|betrag/,
  ],
  posted_at: [/posted|created|placed|^order(date|time)|^date(time)?$/, /date|time|paid(at|on)?$/],
  received_at: [/received|imported|loaded/],
};

const OWN_ID = /^(id|ref|reference)$/;
const ROUNDED = new RegExp(`^${ROUNDED_ID}$`);

/** Where a file has an order's total too, a payment or a refund has its own amount beside it. */
const OWN_AMOUNTS: Readonly<Record<Feed, readonly RegExp[]>> = {
  order: [],
  capture: [/^(amount|total)(paid|captured)|^(paid|payment|captured?)(amount|total)/, /^amount$/],
  refund: [/^(amount|total)refund|^refund(ed)?(amount|total)/, /^amount$/],
};

/** Amounts that are some part of the whole. Taken for it, they would run cleanly and give wrong money. */
const PART =
  /shipping|delivery|freight|tax|vat|discount|coupon|fee|tip|subtotal|line|item|unit|weight|quantity|qty|net/;
const WITH_TAX = /(inc|incl|including|with)(tax|vat)/;

function isPart(key: string, feed: Feed): boolean {
  return PART.test(key.replace(WITH_TAX, '')) || (feed !== 'refund' && key.includes('refund'));
}

export interface Candidates {
  /** Nothing if no column is likely enough to suggest. */
  best: TableColumn | undefined;
  others: TableColumn[];
}

/** The columns whose names could mean a field. */
export function candidatesFor(field: string, feed: Feed, columns: readonly TableColumn[]): Candidates {
  const isAmount = field.startsWith('amount');
  const patterns = [
    ...(isAmount ? OWN_AMOUNTS[feed] : []),
    ...(LIKELY_NAMES[isAmount ? 'amount' : field] ?? []),
    ...(field === `${feed}_id` ? [OWN_ID] : []),
  ];
  const ranked = new Set(patterns.flatMap((pattern) => columns.filter(({ name }) => pattern.test(nameKey(name)))));
  const best = [...ranked].find((column) => !isRounded(column) && !(isAmount && isPart(nameKey(column.name), feed)));
  return { best, others: [...ranked].filter((column) => column !== best) };
}

const isRounded = ({ sample = [] }: TableColumn): boolean => sample.some((cell) => ROUNDED.test(cell));
