// What a reader gives of a close that has been made: its corrections and its files.

import { createWriteStream } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Account, chartOf } from '../../books/chart.js';
import { xeroAccounts } from '../../books/journal/import-files.js';
import { summarise } from '../../books/journal/summarise.js';
import type { BookSettings } from '../../books/options.js';
import type { CorrectionCause, PostingEvent } from '../../books/postings.js';
import { type ClosedPeriod, closePeriod } from '../../close/close.js';
import { withJob } from '../../close/job.js';
import type { PeriodsOptions } from '../../close/options.js';
import { closesOfMonth } from '../../close/periods.js';
import { closedMonth, writeClose } from '../../close/write.js';
import { InputError } from '../../core/errors.js';
import { type Sql, sql } from '../../core/sql.js';
import { zipOf } from '../../files/write/zip.js';
import { knownSources } from '../../sources/known.js';
import type { Close } from '../../store/closes.js';
import type { Home } from '../../store/home.js';
import type { CloseFile } from '../close-files.js';

const CORRECTIONS_SHOWN = 200;

/** One of a month's closes, counted from 1. */
export interface WantedClose extends PeriodsOptions {
  month: string;
  number: number;
}

/** One entry of `corrections.csv`. */
export interface Correction {
  belongsTo: string;
  event: PostingEvent;
  record: string;
  orderNumber: string | null;
  cause: CorrectionCause;
  currency: string;
  /** The sum of its debits. */
  amountMinor: bigint;
  /** The roles of the accounts on each side, which show the direction of the correction. */
  debited: string[];
  credited: string[];
  file: string | null;
  line: bigint | null;
}

export interface CloseView extends ClosedPeriod {
  /** The first of its corrections. */
  entries: Correction[];
  entryCount: number;
}

function withClose<Result>(
  { month, number, ...options }: WantedClose,
  work: (home: Home, close: Close, settings: BookSettings) => Promise<Result>,
): Promise<Result> {
  return withJob(options, async (home, { series, named }) => {
    const { close } = closesOfMonth(home, series, month)[number - 1] ?? {};
    if (close) return work(home, close, named ?? {});
    const problem = `${month} has no close with the number ${number}`;
    throw new InputError({ code: 'unknown_close', problem, remedy: 'Choose one from the list of months.' });
  });
}

const rolesWhere = (side: Sql): Sql => sql`coalesce(list_sort(list(DISTINCT role::VARCHAR) FILTER (${side})), [])`;

export async function viewClose(wanted: WantedClose): Promise<CloseView> {
  const { month, number, ...options } = wanted;
  const corrected = await withClose(wanted, (home, close) =>
    home.tables.withSession(async (session) => {
      const { corrections } = await closedMonth(home, session, close, options);
      const all = await session.materialize(sql`
        SELECT belongs_to::VARCHAR AS "belongsTo", record, event, min(order_number) AS "orderNumber", cause, currency,
          sum(greatest(amount_minor, 0))::BIGINT AS "amountMinor", min(file) AS file, arg_min(line, file) AS line,
          ${rolesWhere(sql`amount_minor > 0`)} AS debited, ${rolesWhere(sql`amount_minor < 0`)} AS credited
        FROM ${corrections} GROUP BY ALL`);
      const entries = await session.all<Correction>(sql`FROM ${all} ORDER BY ALL LIMIT ${CORRECTIONS_SHOWN}`);
      return { entries, entryCount: await session.count(all) };
    }, options.signal),
  );
  // With the number of an earlier close, it closes nothing.
  return { ...(await closePeriod(month, { ...options, earlier: number })), ...corrected };
}

/** What Xero's files need to know beyond the close. */
export type XeroSettings = Pick<BookSettings, 'accountCodes' | 'xeroTaxRate'>;

export interface XeroNeeds extends Pick<XeroSettings, 'xeroTaxRate'> {
  /** Each has its code if `daybook.yaml` gives one. */
  accounts: Account[];
}

export function xeroNeeds(wanted: WantedClose): Promise<XeroNeeds> {
  return withClose(wanted, (home, close, { accountCodes, xeroTaxRate }) =>
    home.tables.withSession(async (session) => {
      const month = await closedMonth(home, session, close, { signal: wanted.signal });
      const chart = chartOf(
        { accounts: close.details.accounts, accountCodes },
        knownSources(month.run.request.settings.layouts),
      );
      const { journal } = await summarise(session, month, { chart, title: month.period });
      return { accounts: xeroAccounts(journal), xeroTaxRate };
    }, wanted.signal),
  );
}

/** Writes a close's files, and gives the path of the one that is wanted. */
export function writeCloseFile(
  wanted: WantedClose,
  file: CloseFile,
  folder: string,
  xero: XeroSettings,
): Promise<string> {
  return withClose(wanted, async (home, close, ofJob) => {
    const product = (['xero', 'quickbooks', 'hledger'] as const).find((name) => file.includes(name));
    const settings = {
      journal: product ? [product] : ofJob.journal,
      accountCodes: { ...ofJob.accountCodes, ...xero.accountCodes },
      xeroTaxRate: xero.xeroTaxRate ?? ofJob.xeroTaxRate,
      signal: wanted.signal,
    };
    const written = join(folder, 'close');
    await mkdir(written);
    await writeClose(home, close, written, settings);
    if (!file.endsWith('.zip')) return join(written, file);
    // These programs take a file for each currency.
    const names = (await readdir(written)).filter((name) => name.startsWith(product ?? '')).sort();
    const files = names.map((name) => ({ name, path: join(written, name) }));
    await pipeline(await zipOf(files, new Date(close.decidedAt / 1000)), createWriteStream(join(folder, file)));
    return join(folder, file);
  });
}
