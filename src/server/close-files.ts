/** What can be downloaded of a close. `pack.zip` holds all of its files. */
export const CLOSE_FILES = [
  ...['pack.zip', 'pack.xlsx', 'pack.html', 'balances.csv', 'corrections.csv'],
  ...['journal.csv', 'journal.beancount', 'journal.hledger', 'xero.zip', 'quickbooks.zip'],
] as const;

export type CloseFile = (typeof CLOSE_FILES)[number];
