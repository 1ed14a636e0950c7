// The files that Xero and QuickBooks Online import. Neither gets opening balances, which those books already have.
import { plainMoney } from '../../core/currencies.js';
import { badOption, invariant } from '../../core/errors.js';
import { groupedBy } from '../../core/groups.js';
import { words } from '../../core/phrases.js';
import { shortDay } from '../../core/plain-time.js';
import type { Account } from '../chart.js';
import type { Entry, Journal, Line } from './model.js';
import { onOneLine } from './plain-text.js';

export interface ImportFile {
  name: string;
  header: readonly string[];
  rows: (string | null)[][];
}

interface ImportFormat {
  product: string;
  header: readonly string[];
  /** The most lines in a file, with its header. */
  maxLines: number;
  row(entry: Entry, line: Line): (string | null)[];
}

/** Whole entries, in as few consecutive parts as the limit allows. */
function inParts(entries: readonly Entry[], maxRows: number): Entry[][] {
  const parts: Entry[][] = [];
  let room = 0;
  for (const entry of entries) {
    invariant(entry.lines.length <= maxRows, `entry ${entry.id} fits into one file`);
    if (entry.lines.length > room) {
      parts.push([]);
      room = maxRows;
    }
    parts.at(-1)?.push(entry);
    room -= entry.lines.length;
  }
  return parts;
}

/** Neither file has a column for the currency, so each holds one and is named after it. */
function importFiles(entries: readonly Entry[], { product, header, maxLines, row }: ImportFormat): ImportFile[] {
  return [...groupedBy(entries, ({ currency }) => [currency])].flatMap(([currency, inCurrency]) =>
    inParts(inCurrency, maxLines - 1).map((part, at, parts) => ({
      name: `${product}-${currency}${parts.length > 1 ? `-${at + 1}-of-${parts.length}` : ''}.csv`,
      header,
      rows: part.flatMap((entry) => entry.lines.map((line) => row(entry, line))),
    })),
  );
}

const narration = ({ id, description, currency }: Entry): string => `${id} ${onOneLine(description)} (${currency})`;

/** Xero refuses a journal that names a bank account. It has the bank's lines from its own feed. */
const forXero = ({ entries }: Journal): Entry[] =>
  entries.filter(({ lines }) => lines.every(({ account }) => !account.isBank));

/** The accounts that need a code, each once. One that has a name for each currency has a key for each, too. */
export function xeroAccounts(journal: Journal): Account[] {
  const uses = forXero(journal).flatMap(({ currency, lines }) => lines.map(({ account }) => ({ account, currency })));
  const accounts = [...groupedBy(uses, ({ account }) => [account.key]).values()].flatMap((same) => {
    const isOne = new Set(same.map(({ account }) => `${account.name} ${account.code}`)).size === 1;
    return same.map(({ account, currency }) => (isOne ? account : { ...account, key: `${account.key}.${currency}` }));
  });
  return [...new Map(accounts.map((account) => [account.key, account])).values()];
}

function checkCodes(journal: Journal): void {
  const keys = xeroAccounts(journal)
    .flatMap(({ key, code }) => (code === undefined ? key : []))
    .sort();
  if (keys.length === 0) return;
  const example = `${keys[0]}=610`;
  const codes = {
    key: 'accountCodes',
    flag: '--account-code',
    value: { [keys[0] as string]: '610' },
    afterFlag: [example],
  };
  throw badOption(
    `Xero finds an account by its code, and these have none: ${keys.join(', ')}`,
    words`Give each the code that it has in Xero, as in ${codes}.`,
  );
}

export function xeroFiles(journal: Journal, taxRate: string): ImportFile[] {
  checkCodes(journal);
  return importFiles(forXero(journal), {
    product: 'xero',
    header: [
      ...['*Narration', '*Date', 'Description', '*AccountCode', '*TaxRate', '*Amount'],
      ...['TrackingName1', 'TrackingOption1', 'TrackingName2', 'TrackingOption2'],
    ],
    maxLines: 300,
    // Xero makes one journal of the lines that have the same narration and date.
    row: (entry, { account, minor }) => [
      ...[narration(entry), shortDay(entry.day), onOneLine(account.name), account.code ?? null, taxRate],
      ...[plainMoney(minor, entry.currency), null, null, null, null],
    ],
  });
}

export function quickBooksFiles({ entries }: Journal): ImportFile[] {
  return importFiles(entries, {
    product: 'quickbooks',
    header: ['Journal No.', 'Journal Date', 'Account Name', 'Debits', 'Credits', 'Description', 'Name'],
    maxLines: 1000,
    row: (entry, { account, minor }) => [
      ...[entry.id, entry.day, onOneLine(account.name)],
      minor > 0n ? plainMoney(minor, entry.currency) : null,
      minor < 0n ? plainMoney(-minor, entry.currency) : null,
      ...[narration(entry), null],
    ],
  });
}
