// Sums a month's postings into an entry for each day, kind of event and currency.

import { addDays } from '../../core/days.js';
import { invariant } from '../../core/errors.js';
import { groupedBy } from '../../core/groups.js';
import { type Relation, relationOf, sql } from '../../core/sql.js';
import { sumOf } from '../../core/sums.js';
import type { Session } from '../../duckdb/session.js';
import { type AccountUse, type Chart, ROLE_ORDER } from '../chart.js';
import type { ClosedMonth } from '../month.js';
import { EVENTS, type PostingEvent } from '../postings.js';
import { EVENT_TITLES } from '../words.js';
import type { AccountTotals, Entry, Journal } from './model.js';

const NUMBER_DIGITS = 3;

/** The postings that agree in these make one line. Debits and credits stay apart, so that no line hides another. */
const LINE_KEY = sql`day, is_correction, event, is_at_bank, currency, is_credit, role, party_or_none`;

/** What the bank booked has entries of its own, since Xero takes no entry that names a bank account. */
const keyed = (postings: Relation): Relation => sql`
  SELECT *, cause IS NOT NULL AS is_correction, amount_minor < 0 AS is_credit, coalesce(party, '') AS party_or_none,
    bool_or(role = 'bank') OVER (PARTITION BY day, event, record, belongs_to, cause) AS is_at_bank
  FROM ${postings}`;

interface SummedLine extends AccountUse {
  day: string;
  is_correction: boolean;
  event: PostingEvent;
  is_at_bank: boolean;
  is_credit: boolean;
  party_or_none: string;
  minor: bigint;
  records: number;
}

const summedLines = (postings: Relation): Relation => sql`
  SELECT * REPLACE (day::VARCHAR AS day), nullif(party_or_none, '') AS party
  FROM (
    SELECT ${LINE_KEY}, sum(amount_minor) AS minor, count(DISTINCT record)::INTEGER AS records
    FROM ${keyed(postings)} GROUP BY ALL
  )
  ORDER BY day, NOT is_correction, list_position(${EVENTS}, event), is_at_bank, currency, is_credit,
    list_position(${ROLE_ORDER}, role), party_or_none`;

const entryKey = ({ day, is_correction, event, is_at_bank, currency }: SummedLine): string =>
  [day, is_correction, event, is_at_bank, currency].join();

function entryOf(id: string, summed: readonly SummedLine[], chart: Chart): Entry {
  const { day, is_correction, event, is_at_bank, currency } = summed[0] as SummedLine;
  const lines = summed.map((line) => ({ account: chart(line), minor: line.minor, records: line.records }));
  invariant(sumOf(lines.map(({ minor }) => minor)) === 0n, `the ${event} entry of ${day} balances in ${currency}`);
  const title = event === 'payment' && is_at_bank ? "Customers' transfers" : EVENT_TITLES[event];
  const description = is_correction ? `Correction of closed months: ${title.toLowerCase()}` : title;
  return { id, day, currency, description, lines };
}

const useKey = ({ role, party, currency }: AccountUse): string =>
  [currency, String(ROLE_ORDER.indexOf(role)).padStart(2, '0'), party ?? ''].join(' ');

/** A carried account closes with the figure that the close gave it, and its lines must lead there. */
function accountTotals({ accounts }: ClosedMonth, lines: readonly SummedLine[], chart: Chart): AccountTotals[] {
  const carried = new Map(accounts.map((account) => [useKey(account), account]));
  const posted = groupedBy(lines, (line) => [useKey(line)]);
  return [...new Set([...carried.keys(), ...posted.keys()])].sort().map((key) => {
    const own = posted.get(key) ?? [];
    const use = (carried.get(key) ?? own[0]) as AccountUse;
    const debits = sumOf(own.map(({ minor }) => (minor > 0n ? minor : 0n)));
    const credits = sumOf(own.map(({ minor }) => (minor < 0n ? -minor : 0n)));
    const { opening = 0n, closing = debits - credits } = carried.get(key) ?? {};
    invariant(opening + debits - credits === closing, `the journal leads to the closing balance of ${use.role}`);
    return { account: chart(use), currency: use.currency, opening, debits, credits, closing };
  });
}

const PLACED_LINE = {
  ...{ day: 'DATE', is_correction: 'BOOLEAN', event: 'VARCHAR', currency: 'VARCHAR', is_credit: 'BOOLEAN' },
  ...{ is_at_bank: 'BOOLEAN', role: 'VARCHAR', party_or_none: 'VARCHAR' },
  ...{ position: 'INTEGER', entry: 'VARCHAR', entry_line: 'INTEGER', account: 'VARCHAR' },
};

/** Each posting with the journal's line that sums it, and the row of the file that it came from. */
function tracedPostings(postings: Relation, entries: readonly Entry[], summed: readonly SummedLine[]): Relation {
  const places = entries.flatMap(({ id, lines }) =>
    lines.map(({ account }, at) => ({ entry: id, entry_line: at + 1, account: account.name })),
  );
  const placed = summed.map((line, position) => ({ ...line, ...places[position], position }));
  return sql`
    SELECT entry, entry_line, day AS date, account, currency, amount_minor, event, record, order_number, file, line,
      belongs_to, cause
    FROM ${keyed(postings)} JOIN ${relationOf(PLACED_LINE, placed)} USING (${LINE_KEY})
    ORDER BY position, record, order_number, belongs_to, cause, amount_minor, file, line`;
}

export async function summarise(
  session: Session,
  month: ClosedMonth,
  { chart, title }: { chart: Chart; title: string },
): Promise<{ journal: Journal; traced: Relation }> {
  const { period, firstDay, lastDay, postings } = month;
  const summed = await session.all<SummedLine>(summedLines(postings));
  const groups = groupedBy(summed, (line) => [entryKey(line)]);
  const idOf = (at: number): string => `J${period.replace('-', '')}-${String(at + 1).padStart(NUMBER_DIGITS, '0')}`;
  const entries = [...groups.values()].map((lines, at) => entryOf(idOf(at), lines, chart));
  const journal = {
    ...{ title, firstDay, lastDay, entries },
    nextDay: addDays(lastDay, 1),
    balances: accountTotals(month, summed, chart),
    openingAccount: chart({ role: 'opening', party: null, currency: '' }),
  };
  return { journal, traced: tracedPostings(postings, entries, summed) };
}
