// A close's files. They are made from what was sealed, so each writing gives the same bytes.
import { join } from 'node:path';
import { writeBooks } from '../books/index.js';
import type { AccountBalance, BalanceRow, ClosedMonth } from '../books/month.js';
import type { BookSettings } from '../books/options.js';
import { relationOf, sql, unionAll } from '../core/sql.js';
import { formatInstant } from '../core/time.js';
import type { Session } from '../duckdb/session.js';
import { writeCsv } from '../files/write/text.js';
import { breakRows } from '../reconcile/breaks/list/table.js';
import type { ReconcileSettings } from '../reconcile/settings.js';
import type { AuditOptions } from '../runs/options.js';
import { readableRun } from '../runs/readable-run.js';
import { type Close, closesBefore } from '../store/closes.js';
import type { Home } from '../store/home.js';
import { closeNotHeld } from '../store/opened.js';
import { periodOf } from './period.js';
import { accountBalances, BALANCE, corrections, IS_OPENING, processorBalances } from './rules/balances.js';
import { keyOf } from './rules/openings.js';
import { postingsOf } from './stored.js';

function withBasis(account: Omit<AccountBalance, 'basis'>, close: Close, last: Close | undefined): AccountBalance {
  const sealedIn = (each?: Close) => each?.details.cashAccounts.find((cash) => keyOf(cash) === keyOf(account));
  const [now, then] = [sealedIn(close), sealedIn(last)];
  if (!now) return { ...account, basis: last ? 'last_close' : 'implied' };
  const isCarried = then && then.basis !== 'unknown' && now.basis !== 'unknown';
  const basis = isCarried ? 'last_close' : now.basis;
  return { ...account, basis, stated: now.stated === undefined ? null : BigInt(now.stated) };
}

/** The relations last as long as the session. */
export async function closedMonth(
  home: Home,
  session: Session,
  close: Close,
  options: AuditOptions = {},
): Promise<ClosedMonth> {
  const { timezone, lastDecision, notes } = close.details;
  const { firstDay, lastDay } = periodOf(close.subject, timezone);
  const { opened } = home.store;
  const isHeld = !opened || (opened.closes.includes(close.position) && home.runs.exists(close.run));
  if (!isHeld) throw closeNotHeld(opened, close.subject);
  const run = await readableRun<ReconcileSettings>(home, close.run, options);
  const earlier = closesBefore(home.decisions, close);
  const [held, own] = [await postingsOf(home, earlier), await postingsOf(home, [close])];
  const accounts = await session.all<Omit<AccountBalance, 'basis'>>(accountBalances(held, own));
  return {
    ...{ period: close.subject, firstDay, lastDay, timezone, name: run.request.name ?? null, run, notes },
    ...{ closedBy: close.by, closedAt: formatInstant(BigInt(close.decidedAt)), reason: close.reason, seal: close.seal },
    decisions: { after: earlier.at(-1)?.position ?? 0, upTo: lastDecision },
    postings: sql`FROM ${own} WHERE NOT ${IS_OPENING}`,
    postingsToDate: unionAll([held, own]),
    accounts: accounts.map((account) => withBasis(account, close, earlier.at(-1))),
    balances: await session.all<BalanceRow>(processorBalances(held, own)),
    corrections: corrections(own),
    breaks: await breakRows(home, run, lastDecision),
  };
}

/** Writes a close into a folder that exists. The accounts keep the names that were sealed. */
export async function writeClose(
  home: Home,
  close: Close,
  folder: string,
  settings: BookSettings & AuditOptions = {},
): Promise<void> {
  await home.tables.withSession(async (session) => {
    const month = await closedMonth(home, session, close, settings);
    await writeCsv(session, sql`FROM ${relationOf(BALANCE, month.balances)}`, join(folder, 'balances.csv'));
    await writeCsv(session, month.corrections, join(folder, 'corrections.csv'));
    await writeBooks(home, session, month, folder, { ...settings, accounts: close.details.accounts });
  }, settings.signal);
}
