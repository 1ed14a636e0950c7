// The chart of accounts: what each role is called, for each processor and currency.
import { processorInWords } from '../reconcile/results/plain-words.js';
import type { KnownSources } from '../sources/layouts/source.js';
import type { BookSettings } from './options.js';
import type { Role } from './postings.js';

/** The five kinds of account, as beancount and hledger name them. */
export const ROOTS = ['Assets', 'Liabilities', 'Equity', 'Income', 'Expenses'] as const;
export type Root = (typeof ROOTS)[number];

export interface Account {
  /** Its key under `accounts` and `accountCodes`, such as `clearing.stripe`. */
  key: string;
  /** As the user gave it, or the default. */
  name: string;
  root: Root;
  code: string | undefined;
  isBank: boolean;
}

/** `{name}` is the processor, bank account or label. A part that comes out empty is left out. */
export const DEFAULT_ACCOUNTS: Record<Role, readonly [root: Root, name: string]> = {
  bank: ['Assets', 'Assets:Bank:{name}'],
  clearing: ['Assets', 'Assets:Clearing:{name}:{currency}'],
  in_transit: ['Assets', 'Assets:Payouts in transit:{name}'],
  receivable: ['Assets', 'Assets:Receivable'],
  other_payments: ['Assets', 'Assets:Other payments:{name}'],
  processor_other: ['Assets', 'Assets:Reserves and transfers:{name}'],
  bank_other: ['Assets', 'Assets:Other bank lines:{name}'],
  owed_to_customers: ['Liabilities', 'Liabilities:Owed to customers'],
  sales_tax: ['Liabilities', 'Liabilities:Sales tax'],
  unmatched: ['Liabilities', 'Liabilities:Unmatched money'],
  opening: ['Equity', 'Equity:Opening balances'],
  carried_in: ['Equity', 'Equity:Before the books began'],
  exchange: ['Equity', 'Equity:Currency exchange'],
  sales: ['Income', 'Income:Sales'],
  refunds: ['Income', 'Income:Refunds'],
  fees: ['Expenses', 'Expenses:Fees:{name}'],
  disputes: ['Expenses', 'Expenses:Disputes:{name}'],
  // An acceptance names the whole account.
  write_offs: ['Expenses', '{name}'],
};

/** The roles in the order of a balance sheet, and then of an income statement. */
export const ROLE_ORDER = Object.keys(DEFAULT_ACCOUNTS) as Role[];

/** For these the party is the user's or the bank's own text, and not a processor's id. */
const NAMED_BY_USER: readonly Role[] = ['bank', 'bank_other', 'write_offs'];

export interface AccountUse {
  role: Role;
  party: string | null;
  currency: string;
}

export type Chart = (use: AccountUse) => Account;

/** The value under the narrowest key that fits, whatever its capitals. */
function narrowest(values: Record<string, string> = {}, { role, party, currency }: AccountUse): string | undefined {
  const keys = [
    ...(party === null ? [] : [`${role}.${party}.${currency}`, `${role}.${party}`]),
    `${role}.${currency}`,
    role,
  ];
  const given = new Map(Object.entries(values).map(([key, value]) => [key.toLowerCase(), value]));
  return keys.map((key) => given.get(key.toLowerCase())).find((value) => value !== undefined);
}

export function chartOf({ accounts, accountCodes }: BookSettings, sources: KnownSources): Chart {
  return (use) => {
    const { role, party, currency } = use;
    const [root, usualName] = DEFAULT_ACCOUNTS[role];
    const partyName = party === null || NAMED_BY_USER.includes(role) ? party : processorInWords(party, sources);
    const filled = (narrowest(accounts, use) ?? usualName).replace(/\{(name|currency)\}/g, (_, field) =>
      field === 'name' ? (partyName ?? '') : currency,
    );
    return {
      key: party === null ? role : `${role}.${party}`,
      name: filled.split(':').filter(Boolean).join(':') || root,
      root,
      code: narrowest(accountCodes, use),
      isBank: role === 'bank',
    };
  };
}
