// Each bank account, from its opening balance to its closing one.

import { groupedBy } from '../../core/groups.js';
import { shortDay } from '../../core/plain-time.js';
import { type Relation, relationOf, sql } from '../../core/sql.js';
import { sumOf } from '../../core/sums.js';
import type { Listing } from '../../files/write/overview.js';
import { processorInWords } from '../../reconcile/results/plain-words.js';
import { settlementOf } from '../../reconcile/settlement/stored.js';
import type { KnownSources } from '../../sources/layouts/source.js';
import { ROLE_ORDER } from '../chart.js';
import type { AccountBalance } from '../month.js';
import type { Role } from '../postings.js';
import { BASIS_TITLES } from '../words.js';
import { count, listingOf, money, type PackSource, type PackTable, type Row, text } from './table.js';

interface Movement {
  account: string | null;
  currency: string;
  /** The account on the other side. */
  role: Role;
  party: string | null;
  is_credit: boolean;
  is_correction: boolean;
  lines: number;
  minor: bigint;
}

/**
 * The bank's lines, summed by what they were for. A line that has several other sides goes by the largest. One of a closed
 * month that has only been explained since has moved no money in this one.
 */
const movements = (postings: Relation): Relation => sql`
  WITH moved AS (SELECT record FROM ${postings} WHERE role = 'bank' GROUP BY record, party, currency HAVING sum(amount_minor) <> 0),
  of_bank AS MATERIALIZED (FROM ${postings} SEMI JOIN moved USING (record)),
  other_side AS (
    SELECT record, event, role, party FROM of_bank WHERE role <> 'bank'
    QUALIFY 1 = row_number() OVER (PARTITION BY record, event ORDER BY role = 'exchange', abs(amount_minor) DESC, role, party)
  ),
  summed AS (
    SELECT line.party AS account, currency, other_side.role, other_side.party, amount_minor > 0 AS is_credit,
      cause IS NOT NULL AS is_correction, count(DISTINCT record)::INTEGER AS lines, sum(amount_minor) AS minor
    FROM of_bank AS line LEFT JOIN other_side USING (record, event) WHERE line.role = 'bank' GROUP BY ALL
  )
  FROM summed ORDER BY is_correction, NOT is_credit, list_position(${ROLE_ORDER}, role), party`;

function itemOf({ role, party, is_credit }: Movement, sources: KnownSources): string {
  const name = party === null ? 'processors' : processorInWords(party, sources);
  if (role === 'in_transit') return is_credit ? `Payouts from ${name}` : `Drawn or taken back by ${name}`;
  if (role === 'receivable' || role === 'refunds') return is_credit ? "Customers' transfers" : 'Refunds to customers';
  if (role === 'opening') return 'Change in the opening balance';
  if (role === 'carried_in') return 'Money from before the books began';
  if (role === 'unmatched') return is_credit ? 'Money in, not yet explained' : 'Money out, not yet explained';
  const other = is_credit ? 'Other money in' : 'Other money out';
  return party === null ? other : `${other}: ${party}`;
}

const ROW = {
  ...{ account: 'VARCHAR', currency: 'VARCHAR', part: 'VARCHAR', item: 'VARCHAR' },
  ...{ lines: 'INTEGER', amount_minor: 'BIGINT' },
};

/** A statement that ends before the month does says nothing of the days after it. */
function statementLabel({ home, month }: PackSource, currency: string): string {
  const end = settlementOf(home, month.run.id)?.facts.statementsEnd?.[currency];
  const endsEarly = end !== undefined && end < month.lastDay;
  return endsEarly ? `Balance on the statement, which ends on ${shortDay(end)}` : 'Closing balance on the statement';
}

function rowsOf(balance: AccountBalance, moved: readonly Movement[], source: PackSource): Row[] {
  const { party: account, currency, basis, closing, stated = null } = balance;
  const row = (part: string, item: string, amount_minor: bigint | null, lines?: number): Row => ({
    ...{ account, currency, part, item, lines, amount_minor },
  });
  const own = moved.filter((each) => each.account === account && each.currency === currency);
  // A balance that has just become known is corrected in the journal, but what the last close had was no balance.
  const isInOpening = ({ role }: Movement): boolean => role === 'opening' && basis !== 'last_close';
  const opening = balance.opening + sumOf(own.filter(isInOpening).map(({ minor }) => minor));
  const movementRows = own
    .filter((each) => !isInOpening(each))
    .map((each) => {
      const item = itemOf(each, source.sources);
      return row('movement', each.is_correction ? `${item} (corrections)` : item, each.minor, each.lines);
    });
  if (basis === 'unknown') {
    const change = closing - opening;
    return [
      row('opening', 'Opening balance (not known)', null),
      ...movementRows,
      row('change', 'Change in the month', change),
    ];
  }
  const check =
    stated === null
      ? [row('stated', 'The statement states no closing balance', null)]
      : [row('stated', statementLabel(source, currency), stated), row('difference', 'Difference', closing - stated)];
  return [
    row('opening', `Opening balance (${BASIS_TITLES[basis].toLowerCase()})`, opening),
    ...movementRows,
    row('closing', 'Closing balance in the books', closing),
    ...check,
  ];
}

const COLUMNS = [text('Item', 'item'), count('Lines', 'lines'), money('Amount', 'amount_minor')];

function sectionOf(rows: readonly Row[]): Listing {
  const { account, currency } = rows[0] as Row;
  const isAbove = ({ part }: Row): boolean => part === 'opening' || part === 'movement';
  return {
    ...listingOf(COLUMNS, rows.filter(isAbove), []),
    title: `${account === null ? 'Bank account' : `Bank account ${account}`} in ${currency}`,
    totals: listingOf(
      COLUMNS,
      rows.filter((row) => !isAbove(row)),
      [],
    ).rows,
  };
}

export async function bankReconciliation(source: PackSource): Promise<PackTable> {
  const { session, month } = source;
  const moved = await session.all<Movement>(movements(month.postings));
  const accounts = month.accounts.filter(({ role }) => role === 'bank');
  return {
    file: 'bank.csv',
    title: 'Bank reconciliation',
    caption: 'Each bank account from its opening to its closing balance. Money out is negative.',
    rows: relationOf(
      ROW,
      accounts.flatMap((account) => rowsOf(account, moved, source)),
    ),
    columns: COLUMNS,
    inSections: (rows) => [...groupedBy(rows, (row) => [`${row.currency} ${row.account}`]).values()].map(sectionOf),
  };
}
