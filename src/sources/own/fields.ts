import type { ColumnRef } from '../../files/mapping/mapping.js';
import type { Money } from '../layouts/layout.js';
import { type Columns, isSum } from './layout-file.js';

/** The column of a field that is neither an amount nor a list. */
export const columnAt = (columns: Columns, field: string): ColumnRef | undefined =>
  columns[field] as ColumnRef | undefined;

export function moneyAt(columns: Columns, field: string, currencyField = 'currency'): Money | undefined {
  const amount = columns[field];
  const currency = columnAt(columns, currencyField);
  if (amount === undefined || currency === undefined) return undefined;
  return isSum(amount) ? { currency, ...amount } : { currency, plus: [amount].flat() };
}

export const turned = ({ plus = [], minus = [], ...rest }: Money): Money => ({ ...rest, plus: minus, minus: plus });

export const withoutAbsent = <Values extends object>(
  values: Values,
): { [Key in keyof Values]?: Exclude<Values[Key], undefined> } =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as never;

/** What a header must have for these fields to be read. */
export function neededFor(columns: Columns): ColumnRef[] {
  const refs = Object.values(columns).flatMap((each) =>
    isSum(each) ? [each.plus ?? [], each.minus ?? []].flat() : each,
  );
  return refs.flatMap(neededBy);
}

export function neededBy(ref: ColumnRef): ColumnRef[] {
  if (typeof ref === 'string') {
    // `data.object.id` may be a path into the column `data`.
    const [, outer] = /^([^\s.]+)\.\S+$/.exec(ref) ?? [];
    return [outer ? { first: [ref, outer] } : ref];
  }
  if ('value' in ref) return [];
  if ('column' in ref) return [ref.column];
  if ('join' in ref) return ref.join.flatMap(neededBy);
  const choices = ref.first.map(neededBy);
  return choices.some(({ length }) => length === 0) ? [] : [{ first: choices.flat() }];
}
