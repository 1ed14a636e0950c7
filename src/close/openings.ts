// Each account's opening balance: from the last close, else from what its files state or imply, else from the user.
import { formatMoney } from '../core/currencies.js';
import { badOption } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import { type Relation, sql } from '../core/sql.js';
import { listed } from '../core/words.js';
import type { Session } from '../duckdb/session.js';
import { readTypedAmount } from '../files/read/values/typed-amount.js';
import type { Bank } from '../reconcile/bank/stored.js';
import type { Close } from '../store/closes.js';
import type { SealedAccount } from '../store/decisions.js';
import type { Facts } from './rules/facts.js';
import { type CashAccount, type Initial, impliedBalances, keyOf } from './rules/openings.js';
import { date } from './rules/transfers.js';
import { statedBalances } from './stated-balances.js';

interface Moved extends CashAccount {
  /** All that its rows moved before the books began, before this month, and up to the cutoff. */
  beforeBooks: bigint;
  beforeMonth: bigint;
  toCutoff: bigint;
}

const movedIn = ({ booksBegin, period }: Facts, lines: Relation): Relation => sql`
  SELECT role, party, currency, coalesce(sum(amount_minor) FILTER (day < ${date(booksBegin)}), 0) AS "beforeBooks",
    coalesce(sum(amount_minor) FILTER (day < ${date(period.firstDay)}), 0) AS "beforeMonth", sum(amount_minor) AS "toCutoff"
  FROM ${lines} WHERE role IN ('clearing', 'bank') GROUP BY role, party, currency ORDER BY role DESC, party, currency`;

const ownName = ({ party }: CashAccount): string => party ?? 'bank';

/** What to call an account in `opening`. The currency is left out where the name alone is clear. */
export function openingKey(account: CashAccount, all: readonly CashAccount[]): string {
  const namesakes = all.filter((other) => ownName(other) === ownName(account));
  return namesakes.length > 1 ? `${ownName(account)}.${account.currency}` : ownName(account);
}

const plain = (text: string): string => text.toLowerCase().replace(/[\s_.:-]/g, '');

function accountNamed(key: string, all: readonly CashAccount[]): CashAccount {
  const namesOf = (account: CashAccount): string[] =>
    [ownName(account), ...(account.role === 'bank' ? ['bank'] : [])].flatMap((name) => [name, name + account.currency]);
  const [account, rival] = all.filter((each) => namesOf(each).map(plain).includes(plain(key)));
  if (account && !rival) return account;
  const names = all.map((each) => openingKey(each, all));
  throw badOption(
    words`${option('opening')} names "${key}", which is ${rival ? 'more than one account' : 'no account in the files'}`,
    names.length > 0
      ? `Name one of ${listed(names)}.`
      : "Leave it out: the files have no processor's report or statement.",
  );
}

/** Unlike a payment, a balance may be zero or negative. */
function balanceIn(typed: string, currency: string): bigint {
  const unsigned = typed.trim().replace(/^[-−]/, '');
  if (/^0+([.,]0+)?$/.test(unsigned)) return 0n;
  const amount = readTypedAmount(unsigned, currency);
  if ('minor' in amount) return unsigned === typed.trim() ? amount.minor : -amount.minor;
  throw badOption(words`"${typed}" in ${option('opening')} ${amount.fault}`, 'Write it like 1234.50 or -20.00.');
}

function refuseGiven(account: Moved, key: string, opening: bigint, source: string, remedy: string): never {
  const amount = `${formatMoney(opening, account.currency)} ${account.currency}`;
  throw badOption(words`${option('opening')} gives ${key} another balance than ${source}, ${amount}`, remedy);
}

export interface Openings {
  /** One for each processor's balance and bank account, to be sealed with the close. */
  accounts: SealedAccount[];
  initials: Initial[];
}

interface Sources {
  facts: Facts;
  statements: Bank | undefined;
  /** The lines of all that the files show. */
  recorded: Relation;
  last: Close | undefined;
  /** The balances at the month's start as the user typed them, by `openingKey`. */
  given: Readonly<Record<string, string>>;
}

export async function findOpenings(session: Session, sources: Sources): Promise<Openings> {
  const { facts, statements, last } = sources;
  const byKey = <Account extends CashAccount>(accounts: readonly Account[]): Map<string, Account> =>
    new Map(accounts.map((account) => [keyOf(account), account]));
  const stated = byKey(await statedBalances(session, facts, statements, facts.booksBegin));
  const statedAtEnd = byKey(await statedBalances(session, facts, statements, facts.period.cutoffDay));
  const implied = byKey(await session.all<Initial>(impliedBalances(facts)));
  const closed = byKey(last?.details.cashAccounts ?? []);
  const idle = [...closed.values(), ...stated.values()].map(({ role, party, currency }): Moved => {
    return { role, party, currency, beforeBooks: 0n, beforeMonth: 0n, toCutoff: 0n };
  });
  const all = [...byKey([...idle, ...(await session.all<Moved>(movedIn(facts, sources.recorded)))]).values()];
  const typed = new Map(Object.entries(sources.given).map(([key, text]) => [keyOf(accountNamed(key, all)), text]));

  /** What the user says that it held when the books began. That stands for as long as the month is closed. */
  function givenFor(account: Moved): bigint | undefined {
    const [text, earlier, fromFiles] = [
      typed.get(keyOf(account)),
      closed.get(keyOf(account)),
      stated.get(keyOf(account)),
    ];
    const kept = earlier?.given === undefined ? undefined : BigInt(earlier.given);
    if (text === undefined) return kept;
    const [opening, key] = [balanceIn(text, account.currency), openingKey(account, all)];
    if (earlier && earlier.basis !== 'unknown') {
      if (opening === BigInt(earlier.closing)) return kept;
      const remedy = 'Leave it out. To change the balance with which the books began, reopen their first month.';
      refuseGiven(account, key, BigInt(earlier.closing), 'the last close', remedy);
    }
    if (!fromFiles) return opening - account.beforeMonth + account.beforeBooks;
    if (opening === fromFiles.minor + account.beforeMonth) return undefined;
    return refuseGiven(account, key, fromFiles.minor + account.beforeMonth, 'its files state', 'Leave it out.');
  }

  const found = all.map((account) => {
    const { role, party, currency } = account;
    const [key, given] = [keyOf(account), givenFor(account)];
    const known = given === undefined ? (stated.get(key) ?? implied.get(key)) : undefined;
    const basis = given === undefined ? (known?.basis ?? 'unknown') : 'given';
    const minor = known?.minor ?? (given ?? 0n) - account.beforeBooks;
    const atEnd = statedAtEnd.get(key);
    const sealed: SealedAccount = {
      ...{ role, party, currency, basis, closing: String(minor + account.toCutoff) },
      ...(known?.isUnchecked && { isUnchecked: true }),
      ...(given !== undefined && { given: String(given) }),
      ...(atEnd && { stated: String(atEnd.minor + account.toCutoff) }),
    };
    return { sealed, initial: { role, party, currency, basis, minor } satisfies Initial };
  });
  return { accounts: found.map(({ sealed }) => sealed), initials: found.map(({ initial }) => initial) };
}
