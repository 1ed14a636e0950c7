// Which column is likely to hold which field of a layout: by its heading, or else by what its first cells look like.
import { nameKey } from '../../files/read/columns.js';
import type { TableColumn } from '../../files/read/model.js';
import { looksLikeAmount, looksLikeDate, looksLikeNumber } from '../../files/read/values/shapes.js';

type Found = Map<string, TableColumn>;

export const headed = (columns: readonly TableColumn[], patterns: readonly RegExp[]): TableColumn | undefined =>
  patterns.flatMap((pattern) => columns.filter(({ name }) => pattern.test(nameKey(name))))[0];

const spare = (columns: readonly TableColumn[], found: Found): TableColumn[] =>
  columns.filter((column) => ![...found.values()].includes(column));

/** Each column goes to one field at most, and the fields that come first choose first. */
export function likelyColumns(columns: readonly TableColumn[], headings: Record<string, RegExp[]>): Found {
  const found: Found = new Map();
  for (const [field, patterns] of Object.entries(headings)) {
    const column = headed(spare(columns, found), patterns);
    if (column) found.set(field, column);
  }
  return found;
}

const allCells =
  (looksRight: (cell: string) => boolean) =>
  ({ sample = [] }: TableColumn): boolean =>
    sample.length > 0 && sample.every((cell) => looksRight(cell.trim()));

const hasDates = allCells(looksLikeDate);
const hasEmails = allCells((cell) => /^\S+@\S+$/.test(cell));
const hasCurrencies = allCells((cell) => Intl.supportedValuesOf('currency').includes(cell.toUpperCase()));
const hasCodes = allCells((cell) => /^\S*\d\S*$/.test(cell) && !/[.,]\d\d$/.test(cell));

const hasAmounts = (column: TableColumn): boolean =>
  allCells(looksLikeNumber)(column) && !hasDates(column) && (column.sample ?? []).some(looksLikeAmount);

const hasIds = (column: TableColumn): boolean =>
  hasCodes(column) && new Set(column.sample).size === column.sample?.length;

/** Adds the fields that no heading names. Of several columns of amounts it takes none, since one may be only the tax. */
export function withContentGuesses(byHeading: Found, columns: readonly TableColumn[], isOrders: boolean): Found {
  const found = new Map(byHeading);
  function guess(field: string, fits: (column: TableColumn) => boolean, mustBeAlone = false): void {
    const [first, second] = spare(columns, found).filter(fits);
    if (first && !found.has(field) && !(mustBeAlone && second)) found.set(field, first);
  }
  guess('date', hasDates);
  guess('currency', hasCurrencies);
  guess('email', hasEmails);
  if (!found.has('net')) guess(isOrders ? 'total' : 'gross', hasAmounts, true);
  if (isOrders) guess('id', hasIds);
  return found;
}
