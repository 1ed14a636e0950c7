import { formatMoney } from '../../core/currencies.js';
import { cutoffInWords, withTimesInWords } from '../../core/plain-time.js';
import { count, printable, style, table } from '../../core/terminal.js';
import { plural, someOf } from '../../core/words.js';
import { STANDING_TITLES } from './catalogue.js';
import type { OrderSuggestion } from './list/suggestions.js';
import { describeVersion, type RecordVersion } from './list/versions.js';
import { type BreakTally, GROUPS } from './rules/tally.js';
import type { BreakSummary } from './stored.js';

const FILES_NAMED = 3;

export const money = (minor: bigint | string | null | undefined, currency: string | null): string =>
  minor === null || minor === undefined || currency === null ? '' : formatMoney(BigInt(minor), currency);

export const describeSuggestion = ({ order, orderNumber, reasons }: OrderSuggestion): string =>
  `${orderNumber ?? order}: ${reasons.join('; ')}`;

export const versionLine = (version: RecordVersion): string =>
  `${version.number}: ${describeVersion(version)}, in ${someOf(version.files, FILES_NAMED)}`;

function openInWords(tally: BreakTally): string {
  if (tally.open === 0) return 'No open breaks were found.';
  const stake = moneyAtStake(tally);
  const open = `${plural(tally.open, 'open break')} ${tally.open === 1 ? 'needs' : 'need'} a person`;
  return stake ? `${open}, with ${stake} at stake.` : `${open}.`;
}

/** Having no open break proves nothing if no order was reconciled, so then that warning takes the place of the count. */
export function verdictLines(tally: BreakTally, nothingReconciled?: string): string[] {
  if (!nothingReconciled) return [openInWords(tally)];
  return tally.open === 0 ? [nothingReconciled] : [nothingReconciled, openInWords(tally)];
}

export const verdict = (tally: BreakTally, nothingReconciled?: string): string =>
  style('bold', verdictLines(tally, nothingReconciled).join('\n'));

export function describeComparison(tally: BreakTally, comparedWith: string | null, zone: string): string {
  if (comparedWith === null) return 'There is no earlier cutoff to compare with.';
  const added = `${plural(tally.new, 'break')} ${tally.new === 1 ? 'is' : 'are'} new`;
  const resolved = `${count(tally.resolved)} ${tally.resolved === 1 ? 'was' : 'were'} resolved`;
  const gone = `${count(tally.gone)} ${tally.gone === 1 ? 'is' : 'are'} gone from the inputs`;
  const changes = tally.gone > 0 ? `${added}, ${resolved} and ${gone}` : `${added} and ${resolved}`;
  const { resolvedFromOpen } = tally;
  const remark = resolvedFromOpen === undefined ? '' : ` Of those resolved, ${count(resolvedFromOpen)} had been open.`;
  return `Since ${cutoffInWords(comparedWith, zone)}, ${changes}.${remark}`;
}

const GROUP_TITLES = { ...STANDING_TITLES, new: 'New', persisting: 'Still open', resolved: 'Resolved', gone: 'Gone' };

export function groupsTable(tally: BreakTally): string {
  const groups = GROUPS.filter((group) => tally[group] > 0);
  const currencies = [...new Set(groups.flatMap((group) => Object.keys(tally.money[group])))].sort();
  const rows = groups.map((group) => [
    GROUP_TITLES[group],
    count(tally[group]),
    ...currencies.map((currency) => money(tally.money[group][currency], currency)),
  ]);
  const remark = isCountedOnce(tally) ? `\n${COUNTED_ONCE}` : '';
  return rows.length > 0 ? table(['Breaks', 'Count', ...currencies], rows) + remark : '';
}

/** Such as "45.00 EUR and 900 JPY". Empty if no open break has an amount. */
const moneyAtStake = (tally: BreakTally): string =>
  Object.entries(tally.money.open)
    .map(([currency, minor]) => `${money(minor, currency)} ${currency}`)
    .join(' and ');

const COUNTED_ONCE = 'Money that two breaks show is counted once in the total at stake.';

function isCountedOnce({ money: { open, new: added, persisting } }: BreakTally): boolean {
  const listed = (currency: string): bigint => BigInt(added[currency] ?? 0) + BigInt(persisting[currency] ?? 0);
  return Object.entries(open).some(([currency, minor]) => BigInt(minor) < listed(currency));
}

export function atStake(tally: BreakTally): string {
  const stake = moneyAtStake(tally);
  return stake && `At stake: ${stake}.${isCountedOnce(tally) ? ` ${COUNTED_ONCE}` : ''}`;
}

/** Two sentences for each download that others wait for. */
export const describeDownloads = ({ downloads }: BreakSummary, zone: string): string[] =>
  downloads.map(({ id, why, records, amount, currency }) => {
    const waiting = `${plural(records ?? 0, 'record')}, worth ${money(amount, currency)} ${currency}`;
    const lack = withTimesInWords(why ?? '', zone);
    return printable(`${lack} The break ${id} counts what waits for the rest: ${waiting}.`);
  });
