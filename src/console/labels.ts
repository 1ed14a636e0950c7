import { type Fault, spelledFault } from '../core/errors.js';
import type { Spelling } from '../core/phrases.js';
import { words } from './words.js';

/** What the forms call the options that they have a field for. */
export const LABELS = {
  'reading.dateOrder': 'Date order',
  'reading.decimalMark': 'Decimal mark',
  'reading.inputTimezone': 'Zone of times that state none',
  'reading.encoding': 'Encoding',
  'reading.sheet': 'Sheet of a workbook',
  orderKey: 'Order key',
  currency: 'Currency of files that name none',
  cutoff: 'Cutoff',
  timezone: 'Zone of the cutoff',
  from: 'The books begin on',
  first: 'Begin the books',
} as const;

/** An option that has no field goes by the words of its key: `bankWindow` is "Bank window". */
export function labelOf(key: string): string {
  if (Object.hasOwn(LABELS, key)) return LABELS[key as keyof typeof LABELS];
  return words(
    key
      .replace(/^reading\./, '')
      .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
      .replaceAll('.', ' '),
  );
}

const asLabel: Spelling = ({ key, value }) => {
  const name = `"${labelOf(key)}"`;
  if (value === undefined) return name;
  return `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`;
};

/** The API names its parameters, and a reader knows them by the labels on the form. */
export const withLabels = (fault: Fault): Fault => spelledFault(fault, asLabel);
