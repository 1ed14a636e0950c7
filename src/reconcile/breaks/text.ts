import { formatMoney } from '../../core/currencies.js';
import { count, plural, style, table } from '../../core/terminal.js';
import { cutoffInZone } from '../../core/time.js';
import { type BreakTally, GROUPS } from './rules/tally.js';
import type { BreakSummary } from './stored.js';

export const money = (minor: bigint | string | null | undefined, currency: string | null): string =>
  minor === null || minor === undefined || currency === null ? '' : formatMoney(BigInt(minor), currency);

export function headline(tally: BreakTally, comparedWith: string | null, timezone: string): string {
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
    group,
    count(tally[group]),
    ...currencies.map((currency) => money(tally.money[group][currency], currency)),
  ]);
  return rows.length > 0 ? table(['Breaks', 'Count', ...currencies], rows) : '';
}

/** The part of a run's summary that is about its breaks. */
export function describeBreakSummary(summary: BreakSummary, timezone: string): string[] {
  return [`${headline(summary, summary.comparedWith, timezone)}.`, groupsTable(summary)];
}
