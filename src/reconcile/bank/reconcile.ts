import { addBusinessDays, calendarOf } from '../../core/calendars.js';
import { type DayNumber, formatDay } from '../../core/days.js';
import { groupedBy } from '../../core/groups.js';
import { type Relation, sql, timestamp } from '../../core/sql.js';
import { together } from '../../core/together.js';
import type { Session } from '../../duckdb/session.js';
import type { RevisingWork } from '../../steps/revised-tables.js';
import { DEFAULT_BANK_WINDOW, type ReconcileSettings } from '../settings.js';
import { Coverage } from './rules/coverage.js';
import { dayNumber, lastDateBefore, localDate } from './rules/days.js';
import type { Gap } from './rules/gaps/gap.js';
import { bankBalanceLines, processorBalanceLines } from './rules/gaps/lines.js';
import { type Day, daysOf, runningGaps } from './rules/gaps/running.js';
import { statementGaps } from './rules/gaps/statements.js';
import { linesToMatch, numberedPayouts, payoutsToMatch } from './rules/payouts/candidates.js';
import { deposits, payoutLines } from './rules/payouts/deposits.js';
import { matchPayouts } from './rules/payouts/match.js';
import type { Line, Payout } from './rules/payouts/matching.js';
import { BANK_ORDER, checkPlaces, claimsOfPayouts, placedLines } from './rules/places.js';
import { finalStatements, type Statement, withSeries } from './rules/statements.js';
import { type BankTotal, bankTotals } from './rules/summary.js';
import type { Bank } from './stored.js';

export interface BankFacts {
  /** Where the bank's lines went. */
  bank: BankTotal[];
  /** The last day that the statements cover in each currency, as `YYYY-MM-DD`. */
  statementsEnd: Record<string, string>;
}

export interface ReconciledBank extends BankFacts {
  deposits: Relation;
  gaps: Gap[];
}

/** The day in which the cutoff lies, and the last day that began before it. At midnight they differ. */
interface CutoffDays {
  today: DayNumber;
  lastDay: DayNumber;
}

/** Saves `deposits`, `payout_lines`, `bank` and `bank_clues`, as part of the settle step. */
export async function reconcileBank(
  { session, save, saveRevised }: RevisingWork,
  bank: Bank,
  sentPayouts: Relation,
  { timezone, bankWindow = DEFAULT_BANK_WINDOW, ...settings }: ReconcileSettings,
): Promise<ReconciledBank> {
  const cutoff = BigInt(settings.cutoff);
  const lastDate = lastDateBefore(cutoff, timezone);
  const days = await session.one<CutoffDays>(sql`
    SELECT ${dayNumber(localDate(timestamp(cutoff), timezone))} AS today, ${dayNumber(lastDate)} AS "lastDay"`);
  const beforeCutoff = (rows: Relation): Relation => sql`FROM ${rows} WHERE booked_on <= ${lastDate}`;
  const lines = beforeCutoff(bank.lines);
  const [{ coverage, gaps }, numbered] = await together([
    checkStatements(session, bank, days),
    session.materialize(numberedPayouts(sentPayouts)),
    saveRevised('bank_clues', cluesOf(bank.lines), 'line_id'),
  ]);

  const payouts = await readPayouts(session, numbered, { bankWindow, coverage, ...days });
  const matching = matchPayouts(payouts, await readLines(session, lines, numbered, payouts));
  const [deposited, paidOut] = await together([
    save('deposits', inOrder(deposits(numbered, matching, coverage, days.today))),
    save('payout_lines', inOrder(payoutLines(numbered, matching))),
  ]);

  const claims = claimsOfPayouts(paidOut);
  const placed = await saveRevised('bank', sql`FROM ${placedLines(lines, claims)} ORDER BY ${BANK_ORDER}`, 'line_id');
  await checkPlaces(session, { listings: beforeCutoff(bank.listings), bank: placed, deposits: deposited });
  return {
    deposits: deposited,
    gaps,
    bank: await session.all(bankTotals(placed)),
    statementsEnd: Object.fromEntries(
      [...coverage.lastDays()].sort().map(([currency, day]) => [currency, formatDay(day)]),
    ),
  };
}

/** What later steps read of the lines that may be a customer's or a processor's. It spares them telling lines apart again. */
const cluesOf = (lines: Relation): Relation => sql`
  SELECT line_id, booked_on, is_reversal, processors, hashed_name, hashed_text FROM ${lines} ORDER BY booked_on, line_id`;

const inOrder = (rows: Relation): Relation => sql`FROM ${rows} ORDER BY ALL NULLS FIRST`;

const bySeries = <Row extends { series: string }>(rows: Row[]): Map<string, Row[]> =>
  groupedBy(rows, ({ series }) => [series]);

async function checkStatements(session: Session, bank: Bank, { lastDay }: CutoffDays) {
  const stated = await session.materialize(withSeries(bank.statements));
  const statements = await session.all<Statement>(finalStatements(stated, bank.storedLines));
  const hasBalances = statements.some(({ closing, hasRunningBalance }) => closing !== null || hasRunningBalance);
  const days = bySeries(hasBalances ? await session.all<Day>(daysOf(bankBalanceLines(bank.lines, stated))) : []);
  const gaps = [...bySeries(statements)]
    .flatMap(([series, its]) => [...statementGaps(its, days.get(series) ?? []), ...runningGaps(days.get(series) ?? [])])
    .filter(({ from, to }) => from < lastDay || to <= lastDay);
  return { coverage: new Coverage(statements, gaps), gaps };
}

async function readPayouts(
  session: Session,
  numbered: Relation,
  { bankWindow, coverage, today }: CutoffDays & { bankWindow: number; coverage: Coverage },
): Promise<Payout[]> {
  const rows = await session.all<Omit<Payout, 'earliest' | 'expectedBy' | 'isOverdue'>>(payoutsToMatch(numbered));
  return rows.map((row) => {
    const calendar = calendarOf(row.currency);
    const expectedBy = addBusinessDays(calendar, row.dueOn, bankWindow);
    const isOverdue = expectedBy < today && coverage.covers({ ...row, expectedBy });
    return { ...row, earliest: addBusinessDays(calendar, row.sentOn, -1), expectedBy, isOverdue };
  });
}

async function readLines(session: Session, lines: Relation, numbered: Relation, payouts: Payout[]): Promise<Line[]> {
  if (payouts.length === 0) return [];
  const rows = await session.all<Omit<Line, 'quoted'> & { quoted: number[] }>(linesToMatch(lines, numbered));
  return rows.map((row) => ({ ...row, quoted: row.quoted.map((number) => payouts[number] as Payout) }));
}

/** The gaps in the running balances that processors' exports state. */
export async function processorGaps(session: Session, entries: Relation, settings: ReconcileSettings): Promise<Gap[]> {
  const lines = await session.materialize(processorBalanceLines(entries, BigInt(settings.cutoff), settings.timezone));
  return [...bySeries(await session.all<Day>(daysOf(lines))).values()].flatMap(runningGaps);
}
