// Looks at a month's run, as both closing and checking do.
import type { Session } from '../duckdb/session.js';
import { checkedReason } from '../library/decider.js';
import type { ReconcileSettings } from '../reconcile/settings.js';
import type { Close } from '../store/closes.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import { type Draft, type DraftRequest, draftMonth } from './draft.js';
import {
  filesEndEarly,
  firstMonthOf,
  incompletePulls,
  missingRecords,
  type Obstacle,
  openBreakObstacles,
  otherBooks,
  skippedMonths,
  unknownOpenings,
} from './obstacles.js';
import { filesWithLosses, type OpenBreaks, openBreaksIn } from './open-breaks.js';
import type { CheckPeriodOptions } from './options.js';
import type { Period } from './period.js';

export interface Examination {
  request: DraftRequest;
  draft: Draft;
  openBreaks: OpenBreaks;
  obstacles: Obstacle[];
}

/** Empty, if none was given. */
export const reasonToClose = ({ reason }: CheckPeriodOptions): string =>
  reason === undefined ? '' : checkedReason(reason, 'the month can be closed');

export async function examine(
  home: Home,
  session: Session,
  { run, period, earlier }: { run: Run<ReconcileSettings>; period: Period; earlier: readonly Close[] },
  options: CheckPeriodOptions,
): Promise<Examination> {
  const { opening = {}, first, complete } = options;
  const request = { run, period, earlier, opening, lastDecision: home.decisions.last(run) };
  const draft = await draftMonth(home, session, request);
  const openBreaks = await openBreaksIn(session, draft.breaks);
  const mayBeSlip = earlier.length === 0 && !first;
  const obstacles = [
    ...(mayBeSlip ? otherBooks(home, period, run) : []),
    ...(mayBeSlip ? skippedMonths(period, await firstMonthOf(home, session, run)) : []),
    ...incompletePulls(period, run.request.settings),
    ...missingRecords(await filesWithLosses(session, draft.breaks)),
    ...(complete ? [] : filesEndEarly(period, draft.silentAfter)),
    ...unknownOpenings(period, draft.cashAccounts),
    ...(reasonToClose(options) ? [] : openBreakObstacles(period, openBreaks)),
  ];
  return { request, draft, openBreaks, obstacles };
}
