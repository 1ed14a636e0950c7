// What the files state of each account's balance.

import { formatDay } from '../core/days.js';
import { groupedBy } from '../core/groups.js';
import { type Relation, sql } from '../core/sql.js';
import { sumOf } from '../core/sums.js';
import type { Session } from '../duckdb/session.js';
import { localDate } from '../reconcile/bank/rules/days.js';
import { type Day, daysOf } from '../reconcile/bank/rules/gaps/running.js';
import type { Bank } from '../reconcile/bank/stored.js';
import type { Facts } from './rules/facts.js';
import { type CashAccount, type Initial, keyOf } from './rules/openings.js';

/** One of the accounts that a processor or a bank keeps. `minor` is null if no file states its balance. */
interface Series extends Omit<CashAccount, 'role'> {
  series: string;
  minor: bigint | null;
}

/** The balance before the first day. Files may have gaps, so it is worked back from the balance nearest to a day. */
function initialOf(days: readonly Day[], near: string): bigint | null {
  let moved = 0n;
  let initial: bigint | null = null;
  for (const { day, total, opening, closings } of days) {
    const closing = closings?.at(-1);
    if (opening !== null) initial = opening - moved;
    else if (closing !== undefined) initial = closing - total - moved;
    if (initial !== null && formatDay(day) >= near) return initial;
    moved += total;
  }
  return initial;
}

/** `lines` are as `daysOf` takes them. */
async function fromRunningBalances(session: Session, lines: Relation, near: string): Promise<Series[]> {
  const days = await session.all<Day>(daysOf(lines));
  return [...groupedBy(days, ({ series }) => [series])].map(([series, own]) => {
    const { account, currency } = own[0];
    return { series, party: account, currency, minor: initialOf(own, near) };
  });
}

const processorLines = ({ movements, period }: Facts): Relation => sql`
  SELECT json_array(processor, account, settled_currency)::VARCHAR AS series, processor AS account,
    settled_currency AS currency, ${localDate(sql`posted_at`, period.timezone)} AS booked_on, net_minor AS amount_minor,
    balance_minor, epoch_us(posted_at) AS turn
  FROM ${movements} SEMI JOIN (FROM ${movements} WHERE balance_minor IS NOT NULL) AS stating USING (processor)`;

const SERIES_OF_BANK = sql`concat(account_key, ' ', currency)`;

const bankLines = ({ lines, statements }: Bank): Relation => sql`
  SELECT ${SERIES_OF_BANK} AS series, account, currency, booked_on, amount_minor, balance_minor, record_number AS turn
  FROM ${lines} JOIN (SELECT file_position, statement, account_key FROM ${statements}) USING (file_position, statement)`;

/** The same from the balances with which statements open and close. `stands_on` is the day at whose start one holds. */
const fromStatements = ({ statements }: Bank, lines: Relation, near: string): Relation => sql`
  WITH stated AS (
    SELECT *, ${SERIES_OF_BANK} AS series, unnest([opening_minor, closing_minor]) AS balance_minor,
      unnest([first_day, coalesce(closing_on, last_day) + 1]) AS stands_on, unnest([statement, -statement]) AS turn
    FROM ${statements}
  ),
  nearest AS (
    FROM stated WHERE balance_minor IS NOT NULL AND stands_on IS NOT NULL
    -- Of one day's pages, the first opens the day and the last closes it.
    QUALIFY 1 = row_number() OVER (
      PARTITION BY series ORDER BY kind <> 'final', abs(stands_on - ${near}::DATE), turn, file_position
    )
  )
  SELECT series, account AS party, currency,
    (balance_minor - (
      SELECT coalesce(sum(amount_minor), 0) FROM ${lines} AS line WHERE line.series = nearest.series AND booked_on < stands_on
    ))::BIGINT AS minor
  FROM nearest`;

/** Several accounts that go by one name have a balance only if each has. */
function summed(role: CashAccount['role'], all: readonly Series[]): Initial[] {
  const accounts = [...groupedBy(all, (each) => [keyOf({ ...each, role })]).values()];
  return accounts.flatMap((own) => {
    const { party, currency } = own[0];
    if (own.some(({ minor }) => minor === null)) return [];
    return { role, party, currency, basis: 'stated', minor: sumOf(own.map(({ minor }) => minor ?? 0n)) };
  });
}

/** What each account held before its first row, going by the balance that its files state nearest to a day. */
export async function statedBalances(
  session: Session,
  facts: Facts,
  bank: Bank | undefined,
  near: string,
): Promise<Initial[]> {
  const ofProcessors = summed('clearing', await fromRunningBalances(session, processorLines(facts), near));
  if (!bank) return ofProcessors;
  const lines = await session.materialize(bankLines(bank));
  const found = [
    ...(await fromRunningBalances(session, lines, near)),
    ...(await session.all<Series>(fromStatements(bank, lines, near))),
  ];
  return [...ofProcessors, ...summed('bank', [...new Map(found.map((each) => [each.series, each])).values()])];
}
