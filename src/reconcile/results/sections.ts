import { cutoffInZone } from '../../core/time.js';
import { countsSection, type Figure, type Section } from '../../files/write/overview.js';
import type { BankTotal } from '../bank/rules/summary.js';
import type { CurrencyTotals } from '../rules/summary.js';
import type { SettledMoney } from '../settlement/rules/summary.js';
import type { ReconcileSummary } from './index.js';

const inCurrency = (currency: string, amounts: string[]): Figure[] => [
  currency,
  ...amounts.map((minor) => ({ minor: BigInt(minor), currency })),
];

const moneyRow = ({ currency, expected, captured, refunded, net, ...unmatched }: CurrencyTotals): Figure[] =>
  inCurrency(currency, [expected, captured, refunded, net, unmatched.unmatchedCaptures, unmatched.unmatchedRefunds]);

const settledRow = ({ processor, currency, gross, refunds, fees, disputes, other, net }: SettledMoney): Figure[] => [
  processor,
  ...inCurrency(currency, [gross, refunds, fees, disputes, other, net]),
];

const bankRow = ({ status, name, lines, currency, credits, debits }: BankTotal): Figure[] => [
  name === null ? status : `${status}: ${name}`,
  lines,
  ...inCurrency(currency, [credits, debits]),
];

/** Where the person who gave the cutoff reads the time. */
export const shownZone = ({ offset, timezone }: ReconcileSummary): string => offset ?? timezone;

export function asOf(summary: ReconcileSummary): string {
  const [cutoff, zone] = [summary.cutoff, shownZone(summary)];
  const shown = zone === 'UTC' ? cutoff.replace('T', ' ').replace('Z', ' UTC') : cutoffInZone(cutoff, zone);
  return `As of ${shown}.`;
}

/** Those that are carried in have a line of their own, since nothing is wrong with them. */
function batchCounts({ batches = {}, batchesCarriedIn = 0 }: ReconcileSummary): Record<string, number> {
  const counts = { ...batches, differs: (batches.differs ?? 0) - batchesCarriedIn, carried_in: batchesCarriedIn };
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
}

/** A reconciliation's figures, as the terminal, the workbook and the report all show them. */
export function reconciliationSections(summary: ReconcileSummary): Section[] {
  const { money, orders, exceptions, settled = [], setAside = {}, deposits = {}, bank = [] } = summary;
  const sections: Section[] = [
    {
      title: 'Money',
      header: ['Currency', 'Ordered', 'Captured', 'Refunded', 'Net', 'Unmatched captures', 'Unmatched refunds'],
      rows: money.map(moneyRow),
    },
    { title: 'Orders', ...countsSection(['Status', 'Orders'], orders) },
    { title: 'Payments that were matched', ...countsSection(['Matched by', 'Payments'], summary.matches ?? {}) },
    { title: 'Exceptions', ...countsSection(['Reason', 'Exceptions'], exceptions) },
    { title: 'Rows that do not count', ...countsSection(['Set aside', 'Rows'], setAside) },
    {
      title: 'Settlement',
      header: ['Processor', 'Currency', 'Gross', 'Refunds', 'Fees', 'Disputes', 'Other', 'Net'],
      rows: settled.map(settledRow),
    },
    { title: 'Batches', ...countsSection(['Batch', 'Count'], batchCounts(summary)) },
    { title: 'Payouts at the bank', ...countsSection(['At the bank', 'Payouts'], deposits) },
    { title: 'Bank lines', header: ['Bank lines', 'Count', 'Currency', 'In', 'Out'], rows: bank.map(bankRow) },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}
