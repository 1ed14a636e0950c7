// What beancount's and hledger's files have in common. Each month's file stands alone, so it opens with its balances.

import { plainMoney } from '../../core/currencies.js';
import { groupedBy } from '../../core/groups.js';
import { sumOf } from '../../core/sums.js';
import type { Account } from '../chart.js';
import type { Journal } from './model.js';

/** An amount in an account, under the name that the format gives it. */
export interface NamedAmount {
  name: string;
  currency: string;
  minor: bigint;
}

export type Naming = (account: Account) => string;

/** A line break in a user's text would start a directive of its own. */
export const onOneLine = (text: string): string => text.replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ').trim();

export const amountText = ({ minor, currency }: NamedAmount): string => `${plainMoney(minor, currency)} ${currency}`;

/** Postings with their amounts in one column. `after` is added to each line. */
export function postingLines(postings: readonly NamedAmount[], after: (at: number) => string = () => ''): string[] {
  const width = Math.max(...postings.map((posting) => posting.name.length + amountText(posting).length));
  return postings.map((posting, at) => {
    const amount = amountText(posting).padStart(width - posting.name.length);
    return `  ${posting.name}  ${amount}${after(at)}`;
  });
}

/** Several accounts can have one name, and their amounts are then added. */
function summed(amounts: readonly NamedAmount[]): NamedAmount[] {
  const groups = groupedBy(amounts, ({ name, currency }) => [`${currency} ${name}`]);
  return [...groups.values()].map((group) => ({
    ...group[0],
    minor: sumOf(group.map(({ minor }) => minor)),
  }));
}

/** The accounts' balances on the first day, and their other side. */
export function openingPostings({ balances, openingAccount }: Journal, nameOf: Naming): NamedAmount[] {
  const postings = balances.flatMap(({ account, currency, opening }) => [
    { name: nameOf(account), currency, minor: opening },
    { name: nameOf(openingAccount), currency, minor: -opening },
  ]);
  const isOtherSide = ({ name }: NamedAmount): number => Number(name === nameOf(openingAccount));
  return summed(postings)
    .filter(({ minor }) => minor !== 0n)
    .toSorted((one, other) => isOtherSide(one) - isOtherSide(other));
}

/** Every account's balance after the last day. */
export function closingBalances({ balances, openingAccount }: Journal, nameOf: Naming): NamedAmount[] {
  const closings = balances.map(({ account, currency, closing }) => ({
    name: nameOf(account),
    currency,
    minor: closing,
  }));
  const otherSides = balances
    .filter(({ opening }) => opening !== 0n)
    .map(({ currency, opening }) => ({ name: nameOf(openingAccount), currency, minor: -opening }));
  return summed([...closings, ...otherSides]);
}

export const inParagraphs = (paragraphs: readonly (readonly string[])[]): string =>
  paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
