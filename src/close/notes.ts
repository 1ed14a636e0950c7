// What the reader of a close must know about its figures. The sentences are sealed with it.
import { formatMoney } from '../core/currencies.js';
import { dayInWords } from '../core/plain-time.js';
import { processorInWords } from '../reconcile/results/plain-words.js';
import { knownSources } from '../sources/known.js';
import type { SealedAccount } from '../store/decisions.js';
import type { Draft, DraftRequest } from './draft.js';
import { keyOf } from './rules/openings.js';

const ORIGINS = {
  stated: 'is stated by its files',
  implied: 'is implied by its first payouts',
  given: 'was given by hand',
};

function notesOnAccounts(accounts: readonly SealedAccount[], { run, earlier: closes }: DraftRequest): string[] {
  const sources = knownSources(run.request.settings.layouts);
  const earlier = new Map(closes.at(-1)?.details.cashAccounts.map((account) => [keyOf(account), account.basis]));
  return accounts.flatMap((account) => {
    const { role, party, currency, basis, closing, stated = closing } = account;
    const holder =
      role === 'bank' ? ['the bank account', party ?? []].flat().join(' ') : processorInWords(party ?? '', sources);
    const name = `${holder} in ${currency}`;
    const money = (minor: string): string => formatMoney(BigInt(minor), currency);
    if (basis === 'unknown') {
      return `No file states the balance of ${name}. Its figures count from zero, and are not the bank's balance.`;
    }
    const isNew = (earlier.get(keyOf(account)) ?? 'unknown') === 'unknown';
    const origin = account.isUnchecked
      ? `No file states the payouts of ${name}. Each is taken as the sum of its rows, and the balance before the first row as zero.`
      : `The opening balance of ${name} ${ORIGINS[basis]}.`;
    return [
      ...(isNew ? [origin] : []),
      ...(stated === closing
        ? []
        : [
            `The rows of ${name} come to ${money(closing)}, and its files state ${money(stated)}. Some rows are missing.`,
          ]),
    ];
  });
}

export const notesOn = ({ cashAccounts, silentAfter }: Draft, request: DraftRequest): string[] => [
  ...(silentAfter ? [`The last order or payment in the files is of ${dayInWords(silentAfter)}.`] : []),
  ...notesOnAccounts(cashAccounts, request),
];
