// What the name and type of a column say about it. The console shows and filters it by the same rules.
import type { Column } from '../../duckdb/session.js';

const LABELS = [
  ...['source', 'processor', 'kind', 'currency', 'status', 'reason'],
  ...['method', 'matched_by', 'standing', 'change'],
];
const ORDER_REFERENCES = ['order_id', 'record_id', 'parent_id', 'matched_to', 'subject'];

/** It has few values, such as a status. */
export const isLabel = ({ name, type }: Column): boolean => type === 'VARCHAR' && LABELS.includes(name);

/** Some of its values may be the ids of orders. */
export const isOrderReference = ({ name, type }: Column): boolean =>
  type === 'VARCHAR' && ORDER_REFERENCES.includes(name);

export const isDated = ({ type }: Column): boolean => type === 'DATE' || type.startsWith('TIMESTAMP');

export const currencyColumnOf = (amount: string): string =>
  amount === 'credited_minor' ? 'credited_currency' : 'currency';

/** It holds minor units, and the table says of which currency. */
export const isAmount = ({ name, type }: Column, all: readonly Column[]): boolean =>
  name.endsWith('_minor') && /INT$/.test(type) && all.some((other) => other.name === currencyColumnOf(name));
