// The journal and its accounts, as sheets.
import { relationOf } from '../../core/sql.js';
import { journalLines } from '../journal/write.js';
import {
  CURRENCY,
  count,
  day,
  money,
  type PackSource,
  type PackTable,
  SIDES,
  text,
  totalled,
  withSides,
} from './table.js';

const ACCOUNT = {
  ...{ account: 'VARCHAR', key: 'VARCHAR', currency: 'VARCHAR', opening_minor: 'BIGINT' },
  ...{ debits_minor: 'BIGINT', credits_minor: 'BIGINT', closing_minor: 'BIGINT' },
};

export function accounts({ journal }: PackSource): PackTable {
  const rows = journal.balances.map(({ account, currency, opening, debits, credits, closing }) => ({
    ...{ account: account.name, key: account.key, currency, opening_minor: opening },
    ...{ debits_minor: debits, credits_minor: credits, closing_minor: closing },
  }));
  return {
    file: 'accounts.csv',
    title: 'Accounts',
    caption:
      'A debit balance is positive. Only the accounts of the bank, processors, customers and unmatched money are brought forward; the others show this month alone.',
    rows: relationOf(ACCOUNT, rows),
    columns: [
      text('Account', 'account'),
      CURRENCY,
      money('Opening', 'opening_minor'),
      totalled('Debits', 'debits_minor'),
      totalled('Credits', 'credits_minor'),
      money('Closing', 'closing_minor'),
    ],
  };
}

export const journalSheet = ({ journal }: PackSource): PackTable => ({
  title: 'Journal',
  caption: 'The entries of the month, summarised by day. The file postings.csv lists the records behind each line.',
  rows: withSides(journalLines(journal)),
  columns: [
    text('Entry', 'entry'),
    count('Line', 'entry_line'),
    day('Date', 'date'),
    text('Description', 'description'),
    text('Account', 'account'),
    CURRENCY,
    ...SIDES,
    count('Records', 'records'),
  ],
});
