import { plainMoney } from '../../core/currencies.js';
import { sumOf } from '../../core/sums.js';
import { type Account, ROOTS } from '../chart.js';
import type { Entry, Journal } from './model.js';
import {
  closingBalances,
  inParagraphs,
  type NamedAmount,
  onOneLine,
  openingPostings,
  postingLines,
} from './plain-text.js';

const quoted = (text: string): string => `"${onOneLine(text).replace(/["\\]/g, '\\$&')}"`;

/** A part of a name has only letters, digits and dashes, and starts with a capital or a digit. */
function namePart(text: string): string {
  const words = text.normalize('NFC').match(/[\p{L}\p{Nd}]+/gu) ?? [];
  const part = words.join('-').replace(/^./u, (first) => first.toUpperCase());
  return /^[\p{Lu}\p{Nd}]|^$/u.test(part) ? part : `X-${part}`;
}

/** A name starts with one of the five roots, and has a part after it. */
function beancountName({ name, root }: Account): string {
  const parts = name.split(':').map(namePart).filter(Boolean);
  const hasRoot = parts.length > 1 && ROOTS.some((each) => each === parts[0]);
  return (hasRoot ? parts : [root, ...(parts.length > 0 ? parts : ['Other'])]).join(':');
}

function transaction({ id, day, currency, description, lines }: Entry): string[] {
  const postings = lines.map(({ account, minor }) => ({ name: beancountName(account), currency, minor }));
  return [`${day} * ${quoted(description)}`, `  entry: "${id}"`, ...postingLines(postings)];
}

/** Beancount counts subaccounts into a balance, and lets its last digit be wrong unless it is told not to. */
function assertion(day: string, { name, currency }: NamedAmount, closings: readonly NamedAmount[]): string {
  const within = closings.filter((each) => each.currency === currency && `${each.name}:`.startsWith(`${name}:`));
  const amount = plainMoney(sumOf(within.map(({ minor }) => minor)), currency);
  return `${day} balance ${name} ${amount} ~ 0 ${currency}`;
}

export function beancountJournal(journal: Journal): string {
  const { title, firstDay, nextDay, entries } = journal;
  const openings = openingPostings(journal, beancountName);
  const closings = closingBalances(journal, beancountName);
  const names = [...new Set(closings.map(({ name }) => name))];
  return inParagraphs([
    [`option "title" ${quoted(title)}`],
    names.map((name) => `${firstDay} open ${name}`),
    openings.length > 0 ? [`${firstDay} * "Opening balances"`, ...postingLines(openings)] : [],
    ...entries.map(transaction),
    // A balance holds at the start of its day.
    closings.map((closing) => assertion(nextDay, closing, closings)),
  ]);
}
