// The first sheet and the head of the page: who closed the month, and its figures.

import { groupDigits } from '../../core/digits.js';
import { dayInWords, momentInWords } from '../../core/plain-time.js';
import { sql } from '../../core/sql.js';
import { sumOf } from '../../core/sums.js';
import type { Listing } from '../../files/write/overview.js';
import type { ClosedMonth } from '../month.js';
import type { Role } from '../postings.js';
import type { PackSource } from './table.js';

/** A line of the summary: the accounts of one role, with the sign that shows its usual balance as positive. */
type Item = readonly [label: string, role: Role, sign: bigint];

const MOVEMENTS: readonly Item[] = [
  ['Sales, without the tax that orders state', 'sales', -1n],
  ['Refunds and cancellations', 'refunds', 1n],
  ["Processors' fees", 'fees', 1n],
  ['Disputes', 'disputes', 1n],
  ['Write-offs', 'write_offs', 1n],
  ['Sales tax, less that on refunds', 'sales_tax', -1n],
];

const BALANCES: readonly Item[] = [
  ['At the bank', 'bank', 1n],
  ['At processors', 'clearing', 1n],
  ['Payouts in transit', 'in_transit', 1n],
  ['Owed by customers', 'receivable', 1n],
  ['Owed to customers', 'owed_to_customers', -1n],
  ['Received, and not yet explained', 'unmatched', -1n],
];

interface Sum {
  role: Role;
  currency: string;
  minor: bigint;
}

/** A column for each currency. An item of which there is nothing is left out. */
function byCurrency(title: string, items: readonly Item[], sums: readonly Sum[]): Listing {
  const shown = sums.filter(({ role, minor }) => minor !== 0n && items.some((item) => item[1] === role));
  const currencies = [...new Set(shown.map(({ currency }) => currency))].sort();
  const rows = items.flatMap(([label, role, sign]) => {
    const own = shown.filter((sum) => sum.role === role);
    const amounts = currencies.map((currency) => ({
      minor: sign * sumOf(own.filter((sum) => sum.currency === currency).map(({ minor }) => minor)),
      currency,
    }));
    return own.length > 0 ? [[label, ...amounts]] : [];
  });
  return { title, header: ['', ...currencies], rows };
}

export async function summarySections({ session, month }: PackSource): Promise<Listing[]> {
  const sums = await session.all<Sum & { is_correction: boolean }>(sql`
    SELECT role, currency, cause IS NOT NULL AS is_correction, sum(amount_minor) AS minor
    FROM ${month.postings} GROUP BY ALL`);
  // Without its opening balance, a bank's figure is no balance.
  const closings = month.accounts
    .filter(({ basis }) => basis !== 'unknown')
    .map(({ role, currency, closing }) => ({ role, currency, minor: closing }));
  return [
    byCurrency(
      'In the month',
      MOVEMENTS,
      sums.filter((sum) => !sum.is_correction),
    ),
    byCurrency(
      'Corrections of closed months',
      MOVEMENTS,
      sums.filter((sum) => sum.is_correction),
    ),
    byCurrency(`On ${dayInWords(month.lastDay)}`, BALANCES, closings),
  ];
}

export function leadOf(
  { firstDay, lastDay, timezone, closedBy, closedAt, reason }: ClosedMonth,
  open: number,
): string[] {
  const breaks = open === 1 ? '1 break was open, and is' : `${groupDigits(open)} breaks were open, and are`;
  return [
    `From ${dayInWords(firstDay)} to ${dayInWords(lastDay)}. Closed by ${closedBy} on ${momentInWords(closedAt, timezone)}.`,
    open === 0 ? 'No break was open.' : `${breaks} carried forward.`,
    ...(reason ? [`The reason given for closing: ${reason}`] : []),
  ];
}

export const proofOf = ({ run, seal }: ClosedMonth): Record<string, string> => ({
  Run: `${run.id}, by daybook ${run.version}`,
  'Seal of the close': seal,
});
