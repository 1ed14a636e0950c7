import { InputError } from '../../../core/errors.js';
import { quoted } from '../../../core/words.js';
import type { ColumnRef, Mapping } from '../../../files/mapping/mapping.js';
import { HEADINGS, type Headed } from './headings.js';

/** `credit_word` is a constant: the value of the `direction` column that marks money in. */
export type BankField = Headed | 'credit_word';

const FIELDS: readonly string[] = [...Object.keys(HEADINGS), 'credit_word'];

/** A feed's words for the same things. */
const SYNONYMS: Readonly<Record<string, BankField>> = { posted_at: 'date', description: 'reference' };

export function mappedColumns(mapping: Mapping | undefined): Partial<Record<BankField, ColumnRef>> {
  const columns = Object.entries(mapping?.columns ?? {}).map(([name, ref]) => [SYNONYMS[name] ?? name, ref] as const);
  const unknown = columns.find(([name]) => !FIELDS.includes(name));
  if (!unknown) return Object.fromEntries(columns);
  throw new InputError({
    code: 'bad_mapping',
    problem: `the mapping for the bank sets ${quoted(unknown[0])}, which it cannot have`,
    remedy: `Its fields are ${FIELDS.join(', ')}.`,
  });
}

/** The value of a field that the mapping sets to a constant, as in `currency:=EUR`. */
export function mappedValue(mapping: Mapping | undefined, field: BankField): string | undefined {
  const ref = mappedColumns(mapping)[field];
  return typeof ref === 'object' && 'value' in ref ? ref.value : undefined;
}
