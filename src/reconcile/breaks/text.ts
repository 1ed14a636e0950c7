import { formatMoney } from '../../core/currencies.js';
import { count, plural, printable, style, table } from '../../core/terminal.js';
import { cutoffInZone } from '../../core/time.js';
import { someOf } from '../../core/words.js';
import { wordsOf } from './catalogue.js';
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

interface Verdict {
  tally: BreakTally;
  comparedWith: string | null;
  timezone: string;
  nothingReconciled?: string | undefined;
}

/** Having no open break proves nothing if no order was reconciled, so then that warning takes the place of the count. */
export function headline({ nothingReconciled, ...verdict }: Verdict): string {
  const warning = nothingReconciled && style('bold', nothingReconciled);
  if (warning && verdict.tally.open === 0) return warning;
  return [warning, `${openAndChanged(verdict)}.`].filter(Boolean).join('\n');
}

function openAndChanged({ tally, comparedWith, timezone }: Verdict): string {
  const open = tally.open === 0 ? 'No open breaks' : plural(tally.open, 'open break');
  if (comparedWith === null) return `${style('bold', open)}, with no earlier cutoff to compare with`;
  const since = cutoffInZone(comparedWith, timezone);
  const [added, resolved] = [`${count(tally.new)} new`, `${count(tally.resolved)} resolved`];
  const changes = tally.gone > 0 ? `${added}, ${resolved} and ${count(tally.gone)} gone` : `${added} and ${resolved}`;
  return `${style('bold', open)}: ${changes} since ${since}`;
}

export function groupsTable(tally: BreakTally): string {
  const groups = GROUPS.filter((group) => tally[group] > 0);
  const currencies = [...new Set(groups.flatMap((group) => Object.keys(tally.money[group])))].sort();
  const rows = groups.map((group) => [
    group.replace('_', ' '),
    count(tally[group]),
    ...currencies.map((currency) => money(tally.money[group][currency], currency)),
  ]);
  return rows.length > 0 ? table(['Breaks', 'Count', ...currencies], rows) : '';
}

/** Such as "45.00 EUR and 900 JPY". Empty if no open break has an amount. */
export const moneyAtStake = (tally: BreakTally): string =>
  Object.entries(tally.money.open)
    .map(([currency, minor]) => `${money(minor, currency)} ${currency}`)
    .join(' and ');

export function atStake(tally: BreakTally): string {
  const { open, new: added, persisting } = tally.money;
  if (Object.keys(open).length === 0) return '';
  const isLess = Object.entries(open).some(
    ([currency, minor]) => BigInt(minor) < BigInt(added[currency] ?? 0) + BigInt(persisting[currency] ?? 0),
  );
  return `At stake: ${moneyAtStake(tally)}.${isLess ? ' Money that two breaks show is counted once.' : ''}`;
}

const LARGEST_NAMED = 3;

function largestNew(summary: BreakSummary): string {
  const named = summary.largestNew.slice(0, LARGEST_NAMED).map(({ subject, orderNumber, kind, amount, currency }) => {
    const sum = amount === null ? '' : `, ${money(amount, currency)} ${currency}`;
    return `${orderNumber ?? subject} (${wordsOf(kind).title}${sum})`;
  });
  return named.length > 0 ? printable(`Largest new: ${named.join(', ')}.`) : '';
}

/** A sentence for each download that others wait for. */
export const describeDownloads = ({ downloads }: BreakSummary): string[] =>
  downloads.map(({ id, why, records, amount, currency }) =>
    printable(`${why} Waiting under ${id}: ${plural(records ?? 0, 'record')}, ${money(amount, currency)} ${currency}.`),
  );

/** The part of a run's summary that is about its breaks. */
export function describeBreakSummary(summary: BreakSummary, timezone: string, nothingReconciled?: string): string[] {
  const lines = [atStake(summary), largestNew(summary), ...describeDownloads(summary)].filter(Boolean).join('\n');
  const { comparedWith } = summary;
  return [headline({ tally: summary, comparedWith, timezone, nothingReconciled }), groupsTable(summary), lines];
}
