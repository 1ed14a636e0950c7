// What stands between a month and its close. It changes nothing.
import type { BalanceRow, OpeningBasis } from '../books/month.js';
import type { ReconcileSettings } from '../reconcile/settings.js';
import { readableRun } from '../runs/readable-run.js';
import { standingCloses } from '../store/closes.js';
import { examine } from './examine.js';
import { withJob } from './job.js';
import { reasonToRun, runAtCutoff } from './month-run.js';
import { notesOn } from './notes.js';
import { calendarObstacles, type Obstacle } from './obstacles.js';
import type { OpenBreaks } from './open-breaks.js';
import { openingKey } from './openings.js';
import type { CheckPeriodOptions } from './options.js';
import { checkedMonth, periodOf } from './period.js';
import { type PeriodStatus, statusOf } from './periods.js';
import { type CorrectionCount, correctionCounts, processorBalances } from './rules/balances.js';
import { postingsOf } from './stored.js';

/** The month as it would be closed from one run. */
export interface PeriodPreview {
  run: string;
  balances: BalanceRow[];
  corrections: CorrectionCount[];
  openBreaks: OpenBreaks;
  /** Each processor's balance and bank account. `key` is its name in the option `opening`. */
  openings: { key: string; role: 'clearing' | 'bank'; currency: string; basis: Exclude<OpeningBasis, 'last_close'> }[];
  notes: string[];
}

export interface PeriodCheck extends PeriodStatus {
  job: string;
  timezone: string;
  /** Empty if the month is closed, or can be closed as it is. */
  obstacles: Obstacle[];
  /** Set if closing would first run the job, and says why. That run may find other obstacles. */
  needsRun: string | null;
  /** Null if the month is closed, is not the next to close, or has no run at its cutoff. */
  preview: PeriodPreview | null;
  /** The number of the job's last decision. Give it back with a close that rests on this check. */
  lastDecision: number;
}

export function checkPeriod(month: string, options: CheckPeriodOptions = {}): Promise<PeriodCheck> {
  const name = checkedMonth(month);
  return withJob(options, async (home, job): Promise<PeriodCheck> => {
    const [period, earlier] = [periodOf(name, job.timezone), standingCloses(home.decisions, job.series)];
    const status = statusOf(home, job.series, name);
    const known = { ...status, job: job.id, timezone: job.timezone, lastDecision: home.decisions.last(job) };
    const early = status.status === 'closed' ? [] : calendarObstacles(period, earlier);
    if (status.status === 'closed' || early.length > 0)
      return { ...known, obstacles: early, needsRun: null, preview: null };

    const reason = await reasonToRun(home, job, period, options);
    const needsRun = reason ? `${reason}.` : null;
    const found = runAtCutoff(job, period);
    if (!found) return { ...known, obstacles: [], needsRun, preview: null };
    const run = await readableRun<ReconcileSettings>(home, found.id, options);
    return home.tables.withSession(async (session) => {
      const { request, draft, openBreaks, obstacles } = await examine(home, session, { run, period, earlier }, options);
      const { cashAccounts } = draft;
      const postings = await draft.preview();
      const preview = {
        run: run.id,
        balances: await session.all<BalanceRow>(processorBalances(await postingsOf(home, earlier), postings)),
        corrections: await session.all<CorrectionCount>(correctionCounts(postings)),
        openBreaks,
        openings: cashAccounts.map((each) => ({
          key: openingKey(each, cashAccounts),
          role: each.role,
          currency: each.currency,
          basis: each.basis,
        })),
        notes: notesOn(draft, request),
      };
      return { ...known, obstacles, needsRun, preview };
    }, options.signal);
  });
}
