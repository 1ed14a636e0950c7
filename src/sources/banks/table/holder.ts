// Whose statement a table is, and in which currency: from its columns, or else from the rows above it.
import type { Table } from '../../../files/read/model.js';
import { withoutPadding } from '../../../files/read/values/text.js';
import {
  ANYONES_ACCOUNT,
  currencyCalled,
  EITHER_ACCOUNT,
  FOREIGN_MONEY,
  HEADINGS,
  headingKey,
  OTHER_MONEY,
} from './headings.js';
import { headed, type SampledColumn } from './sample.js';

const IBAN = /\b[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b/g;
const ACCOUNT_LABELS = new Set([...HEADINGS.account, ...EITHER_ACCOUNT].map(headingKey));

const sole = <Value>(values: readonly Value[]): Value | undefined =>
  new Set(values).size === 1 ? values[0] : undefined;

/** A masked number, or a name such as "Savings", could not be known again in another format. */
const isAccountNumber = (text: string): boolean => /\d{4}/.test(text) && !/[*•]|x{3}/i.test(text);

export function accountInPreamble({ preamble = [] }: Table): string | undefined {
  const ibans = preamble.flat().flatMap((cell) => cell.match(IBAN) ?? []);
  if (ibans.length > 0) return sole(ibans.map((iban) => iban.replaceAll(' ', '')));
  const labelled = preamble.filter(([label = '']) => ACCOUNT_LABELS.has(headingKey(label)));
  const numbers = labelled.map(([, value = '']) => withoutPadding(value));
  return sole(numbers.filter((number) => /^[\d ./-]+$/.test(number) && isAccountNumber(number)));
}

/** Whether each of a column's several values always stands beside one value of the other, and the other way round. */
function changeTogether(one: SampledColumn, other: SampledColumn): boolean {
  const pairs = new Set(one.cells.map((cell, row) => `${cell}\n${other.cells[row]}`));
  return pairs.size > 1 && pairs.size === one.values.length && pairs.size === other.values.length;
}

/** The other party's account differs from line to line, and is empty for fees. The statement's own is neither. */
export function accountColumn(
  columns: readonly SampledColumn[],
  payers: readonly SampledColumn[],
): SampledColumn | undefined {
  const steady = columns.filter(
    ({ isFull, values, cells }) =>
      isFull && values.every(isAccountNumber) && values.length <= Math.max(2, cells.length / 3),
  );
  const isOwn = ({ values }: SampledColumn): boolean =>
    payers.length === 0 || (values.length === 1 && payers.some((payer) => payer.values.length > 1));
  const others = headed(steady, ANYONES_ACCOUNT).filter((column) =>
    payers.some((payer) => changeTogether(column, payer)),
  );
  return (
    headed(steady, HEADINGS.account).find((column) => !others.includes(column)) ??
    headed(steady, EITHER_ACCOUNT).find(isOwn)
  );
}

/** The currency that stands beside a number, as in `12,50 €`. */
function currencyBeside(cell: string): string | undefined {
  const [, before, after] = /^[-+−( ]*([^\d\s(+−-]+)?[-−( ]*\d[\d.,'’\s]*([^\d\s)+-]+)?[-+)]?$/.exec(cell) ?? [];
  return currencyCalled(before ?? after ?? '');
}

/** Codes that vary, and stand beside what a card was charged abroad and not beside the amount, are not the account's. */
function isOfForeignAmounts(
  codes: SampledColumn,
  columns: readonly SampledColumn[],
  amount: SampledColumn | undefined,
): boolean {
  const isBeside = ({ position }: SampledColumn): boolean => Math.abs(position - codes.position) === 1;
  const isSteady = codes.isFull && codes.values.length === 1;
  if (isSteady || (amount && isBeside(amount))) return false;
  return columns.some((column) => isBeside(column) && column.hasNumbers && FOREIGN_MONEY.test(column.key));
}

/** A column of codes, or the one code that the file states elsewhere. `money` are its amounts, and then its balance. */
export function currencyOf(
  table: Table,
  columns: readonly SampledColumn[],
  money: readonly SampledColumn[],
): SampledColumn | string | undefined {
  const [amount] = money;
  if (amount?.unit) return amount.unit;
  const isCode = (cell: string): boolean => /^[a-z]{3}$/i.test(cell) || currencyCalled(cell) !== undefined;
  const named = headed(columns, HEADINGS.currency)
    .filter(({ filled, cells }) => filled.some(isCode) || cells.length === 0)
    .filter((codes) => !isOfForeignAmounts(codes, columns, amount));
  // A statement that has the heading twice has it for the balance too.
  const follows = (column: SampledColumn): boolean =>
    column.key === named[0]?.key && column.position - 1 === amount?.position;
  const column = named.find(follows) ?? named[0];
  const symbol = column && sole(column.filled);
  if (column) return symbol && !/^[a-z]{3}$/i.test(symbol) ? currencyCalled(symbol) : column;

  const unnamed = columns.filter(
    ({ isFull, values, key }) => isFull && values.length > 0 && values.every(currencyCalled) && !OTHER_MONEY.test(key),
  );
  const above = (table.preamble ?? []).flat().map(withoutPadding);
  return (
    sole(money.flatMap(({ filled }) => filled.flatMap((cell) => currencyBeside(cell) ?? []))) ??
    sole(money.flatMap(({ unit }) => unit ?? [])) ??
    // A column whose codes vary could as well give what a card was charged in.
    unnamed.find(
      (codes) =>
        sole(unnamed.flatMap(({ values }) => values)) === codes.values[0] && /^[A-Z]{3}$/.test(codes.values[0] ?? ''),
    ) ??
    sole(above.flatMap((cell) => currencyBeside(cell) ?? currencyCalled(cell.replace(/^.*: */, '')) ?? []))
  );
}
