import type { Account } from '../chart.js';

export interface Line {
  account: Account;
  /** Positive for a debit. */
  minor: bigint;
  /** How many records it sums. */
  records: number;
}

/** What happened on one day, of one kind and in one currency. Its lines add up to zero. */
export interface Entry {
  /** Such as `J202601-007`. No two months share one. */
  id: string;
  /** `YYYY-MM-DD`. */
  day: string;
  currency: string;
  description: string;
  lines: Line[];
}

/** Debits are positive. */
export interface AccountTotals {
  account: Account;
  currency: string;
  opening: bigint;
  debits: bigint;
  credits: bigint;
  closing: bigint;
}

export interface Journal {
  title: string;
  firstDay: string;
  lastDay: string;
  /** The first day of the next month. */
  nextDay: string;
  entries: Entry[];
  /** One for each account and currency. Income and expenses open at zero. */
  balances: AccountTotals[];
  /** The other side of the opening balances. */
  openingAccount: Account;
}
