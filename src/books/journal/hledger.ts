import { exponentOf } from '../../core/currencies.js';
import type { Account, Root } from '../chart.js';
import type { Entry, Journal } from './model.js';
import {
  amountText,
  closingBalances,
  inParagraphs,
  type NamedAmount,
  onOneLine,
  openingPostings,
  postingLines,
} from './plain-text.js';

const TYPES: Record<Root, string> = { Assets: 'A', Liabilities: 'L', Equity: 'E', Income: 'R', Expenses: 'X' };

/** A semicolon starts a comment, and a bar ends the payee. */
const inert = (text: string): string => onOneLine(text).replace(/[;|]/g, ',');

/** A name that starts with a bracket is that of a virtual account, and one that starts with a mark has a status. */
function hledgerName({ name, root }: Account): string {
  const plain = inert(name).split(/ ?: ?/).filter(Boolean).join(':');
  return /^[\p{L}\p{N}]/u.test(plain) ? plain : `${root}:${plain || 'Other'}`;
}

function transaction({ id, day, currency, description, lines }: Entry): string[] {
  const postings = lines.map(({ account, minor }) => ({ name: hledgerName(account), currency, minor }));
  return [`${day} * (${id}) ${inert(description)}`, ...postingLines(postings)];
}

function declarations({ balances, openingAccount }: Journal): string[][] {
  const currencies = [...new Set(balances.map(({ currency }) => currency))].sort();
  const accounts = [...balances.map(({ account }) => account), openingAccount];
  const types = new Map(accounts.map((account) => [hledgerName(account), TYPES[account.root]]));
  return [
    // The point says that 1.000 KWD is one dinar, and not a thousand.
    currencies.map((currency) => `commodity 1000.${'0'.repeat(exponentOf(currency))} ${currency}`),
    [...types].map(([name, type]) => `account ${name}  ; type: ${type}`),
  ];
}

function assertions(day: string, closings: readonly NamedAmount[]): string[] {
  if (closings.length === 0) return [];
  const nothingPosted = closings.map((closing) => ({ ...closing, minor: 0n }));
  const asserted = (at: number): string => ` = ${amountText(closings[at] as NamedAmount)}`;
  return [`${day} * Closing balances`, ...postingLines(nothingPosted, asserted)];
}

export function hledgerJournal(journal: Journal): string {
  const { title, firstDay, lastDay, entries } = journal;
  const openings = openingPostings(journal, hledgerName);
  return inParagraphs([
    [`; ${onOneLine(title)}`],
    ...declarations(journal),
    openings.length > 0 ? [`${firstDay} * Opening balances`, ...postingLines(openings)] : [],
    ...entries.map(transaction),
    assertions(lastDay, closingBalances(journal, hledgerName)),
  ]);
}
