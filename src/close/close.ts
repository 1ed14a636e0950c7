// Closes a month, or gives a close that was made before.
import { resolve } from 'node:path';
import type { BalanceRow } from '../books/month.js';
import type { BookSettings } from '../books/options.js';
import { badOption, faultOf, InputError, reworded } from '../core/errors.js';
import { type Checked, checkOptions } from '../core/options/schema.js';
import { words } from '../core/phrases.js';
import { whoDecides } from '../library/decider.js';
import { inputsOf } from '../reconcile/breaks/decisions/pending.js';
import type { ReconcileSettings } from '../reconcile/settings.js';
import { readableRun } from '../runs/readable-run.js';
import { type Close, standingCloses } from '../store/closes.js';
import { hashJson } from '../store/files.js';
import type { Home } from '../store/home.js';
import type { Destination } from '../store/request.js';
import type { Run } from '../store/runs.js';
import { examine, reasonToClose } from './examine.js';
import { type ClosingJob, withJob } from './job.js';
import { reasonToRun, runAtCutoff, runMonth } from './month-run.js';
import { notesOn } from './notes.js';
import { calendarObstacles, type Obstacle, unknownAmong } from './obstacles.js';
import { listOpenBreaks, type OpenBreaks, openBreaksIn } from './open-breaks.js';
import { CLOSE_OPTIONS, type CloseOptions } from './options.js';
import { checkedMonth, type Period, periodOf } from './period.js';
import { type CloseRecord, closesOfMonth, statusOf } from './periods.js';
import { type CorrectionCount, correctionCounts } from './rules/balances.js';
import { storePostings } from './stored.js';
import { closedMonth, writeClose } from './write.js';

type Options = Checked<typeof CLOSE_OPTIONS>;

export interface ClosedPeriod extends Omit<CloseRecord, 'openBreaks'> {
  period: string;
  job: string;
  timezone: string;
  /** False if the month had been closed before this call. */
  isNew: boolean;
  balances: BalanceRow[];
  corrections: CorrectionCount[];
  /** They are carried forward. */
  openBreaks: OpenBreaks;
  notes: string[];
  /** The bank accounts whose balances are not known, by their names in the option `opening`. */
  unknownBalances: string[];
  /** The folder that the files were written to. */
  out: string | null;
}

/** Says all that is in the way at once, so that nobody has to try twice. */
function refusal([first, ...others]: readonly [Obstacle, ...Obstacle[]], openBreaks?: OpenBreaks): InputError {
  const told = ({ code, remedy, phrases }: Obstacle) =>
    words`${code === 'open_breaks' && openBreaks ? `\n${listOpenBreaks(openBreaks)}\n\n` : ''}${phrases?.remedy ?? remedy}`;
  const remedy = [told(first), ...others.map((other) => words`\nAlso, ${other.problem}.\n${told(other)}`)].flat();
  return new InputError({ code: first.code, problem: first.problem, remedy });
}

function refuseIfAny([first, ...others]: readonly Obstacle[], openBreaks?: OpenBreaks): void {
  if (first) throw refusal([first, ...others], openBreaks);
}

function assertNobodyDecided(home: Home, run: Run, lastDecision: number): void {
  const { pending, withdrawn } = inputsOf(home, run);
  if (home.decisions.last(run) === lastDecision && pending.length + withdrawn.length === 0) return;
  const { by, kind, subject } = home.decisions.list({ series: run.series }).at(-1) ?? {};
  throw new InputError({
    code: 'already_decided',
    problem: `${by} has made a decision meanwhile (${kind} ${subject})`,
    remedy: 'Nothing was closed by this command. Look at the month again, and then close it.',
  });
}

async function upToDateRun(home: Home, job: ClosingJob, period: Period, options: Options): Promise<string> {
  const [run, reason] = [runAtCutoff(job, period), await reasonToRun(home, job, period, options)];
  if (run && !reason) return run.id;
  options.onNotice?.(`${reason}, so it is run now.`);
  return runMonth(home, job, period, options);
}

async function seal(home: Home, job: ClosingJob, month: string, options: Options): Promise<Close> {
  const decider = { reason: reasonToClose(options), by: whoDecides(options) };
  // Read before the closes, so that one which is made in between counts as a decision made meanwhile.
  const lastDecision = options.lastDecision ?? home.decisions.last(job);
  const [period, earlier] = [periodOf(month, job.timezone), standingCloses(home.decisions, job.series)];
  refuseIfAny(calendarObstacles(period, earlier));
  const run = await readableRun<ReconcileSettings>(home, await upToDateRun(home, job, period, options), options);

  return home.tables.withSession(async (session) => {
    const { request, draft, openBreaks, obstacles } = await examine(home, session, { run, period, earlier }, options);
    refuseIfAny(obstacles, openBreaks);
    const last = earlier.at(-1);
    const details: Close['details'] = {
      timezone: job.timezone,
      previous: last?.position ?? 0,
      lastDecision,
      postings: await storePostings(home, session, await draft.postings()),
      opening: request.opening,
      cashAccounts: draft.cashAccounts,
      accounts: { ...(job.named ? job.named.accounts : last?.details.accounts), ...options.accounts },
      openBreaks: openBreaks.count,
      notes: notesOn(draft, request),
    };
    const entry = { kind: 'close', series: job.series, subject: month, details, run: run.id, ...decider } as const;
    return home.decisions.addAll([entry], () => assertNobodyDecided(home, run, lastDecision))[0] as Close;
  }, options.signal);
}

/** The close that the caller asks for, if the month has it already. */
function sealedBefore(home: Home, job: ClosingJob, month: string, options: Options): Close | undefined {
  const closes = closesOfMonth(home, job.series, month);
  if (options.earlier !== undefined) {
    const { close } = closes[options.earlier - 1] ?? {};
    if (close) return close;
    throw badOption(words`${month} has no close with the number ${options.earlier}`, '"daybook periods" lists them.');
  }
  const close = closes.find(({ reopening }) => !reopening)?.close;
  const renames =
    close && hashJson({ ...close.details.accounts, ...options.accounts }) !== hashJson(close.details.accounts);
  if (renames) options.onNotice?.(`${month} is closed, so its accounts keep the names that they had.`);
  if (close && options.opening) options.onNotice?.(`${month} is closed, so its opening balances stay as they are.`);
  return close;
}

async function publish(home: Home, job: ClosingJob, close: Close, out: Destination, options: Options): Promise<void> {
  const inFile: BookSettings = job.named ?? {};
  const { journal = inFile.journal, xeroTaxRate = inFile.xeroTaxRate, signal, onNotice } = options;
  const accountCodes = { ...inFile.accountCodes, ...options.accountCodes };
  const settings = { journal, xeroTaxRate, accountCodes, signal, onNotice };
  await home.publisher
    .publish(out, (draft) => writeClose(home, close, draft, settings))
    .catch((error: unknown) => {
      const next = `${close.subject} is closed. Close it again to write its files.`;
      throw reworded(error, (fault) =>
        faultOf({ ...fault, remedy: words`${fault.phrases?.remedy ?? fault.remedy}\n${next}` }),
      );
    });
}

export function closePeriod(period: string, given: CloseOptions = {}): Promise<ClosedPeriod> {
  const [month, options] = [checkedMonth(period), checkOptions(CLOSE_OPTIONS, given)];
  const out = options.out === undefined ? undefined : ({ folder: resolve(options.out), format: 'csv' } as const);
  return withJob(options, async (home, job) => {
    if (out) await home.publisher.check(out);
    const before = sealedBefore(home, job, month, options);
    const close = before ?? (await seal(home, job, month, options));
    if (out) await publish(home, job, close, out, options);

    const record = statusOf(home, job.series, month).closes.find(({ seal }) => seal === close.seal) as CloseRecord;
    return home.tables.withSession(async (session) => {
      const { timezone, balances, postings, breaks, notes } = await closedMonth(home, session, close, options);
      return {
        ...{ period: month, job: job.id, timezone, ...record, isNew: !before, balances },
        corrections: await session.all<CorrectionCount>(correctionCounts(postings)),
        openBreaks: await openBreaksIn(session, await session.materialize(breaks)),
        notes,
        unknownBalances: unknownAmong(close.details.cashAccounts, 'bank'),
        out: out?.folder ?? null,
      };
    }, options.signal);
  });
}
