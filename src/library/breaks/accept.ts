import { badOption, InputError } from '../../core/errors.js';
import { checkOptions } from '../../core/options/schema.js';
import { accept, type Expected } from '../../reconcile/breaks/deciding/accept.js';
import { breaksNamed } from '../../reconcile/breaks/list/choose.js';
import {
  acceptanceOf,
  type Break,
  type BreakAcceptance,
  type BreakFilter,
} from '../../reconcile/breaks/list/queries.js';
import { hasEnded } from '../../reconcile/breaks/rules/model.js';
import { readingHome } from '../../runs/with-home.js';
import type { Home } from '../../store/home.js';
import { type DecisionOptions, whoAndWhy } from '../decider.js';
import { type BreakDecisionOptions, type BreakRunOptions, listBreaksIn, reconciliationIn } from './list.js';
import { ACCEPT_OPTIONS, FILTER_OPTIONS, RUN_OPTIONS } from './options.js';

export interface AcceptOptions extends BreakDecisionOptions, DecisionOptions, Expected {
  /** The account to write the money off to. */
  account?: string | undefined;
}

export interface LoggedAcceptance extends BreakAcceptance {
  id: string;
  /** The run in which the break was seen. */
  run: string;
  facts: string;
}

/** Some breaks by their names, or all that match a filter. */
export type ChosenBreaks = readonly string[] | BreakFilter;

const areNames = (chosen: ChosenBreaks): chosen is readonly string[] => Array.isArray(chosen);

/**
 * Records that breaks are known and need no more attention, for as long as their facts stay the same. It accepts all
 * of them or none. A break is named by its id, by the id of its order, transaction or payout, or by its order's number.
 */
export function acceptBreaks(chosen: ChosenBreaks, options: AcceptOptions): Promise<Break[]> {
  return readingHome(options, (home) => acceptBreaksIn(home, chosen, options));
}

/** The same in a home that is already open. */
export async function acceptBreaksIn(home: Home, chosen: ChosenBreaks, options: AcceptOptions): Promise<Break[]> {
  const { account, count, total, signal } = checkOptions(ACCEPT_OPTIONS, options);
  const decider = whoAndWhy(options, 'the break can be left');
  const run = await reconciliationIn(home, options);
  const { lastDecision = home.decisions.last(run) } = options;
  const breaks = areNames(chosen)
    ? await breaksNamed(home, run, chosen, signal)
    : await breaksMatching(home, chosen, { run: run.id, signal });
  return accept(home, { run, breaks, ...decider, lastDecision, account: account?.trim(), count, total });
}

async function breaksMatching(home: Home, given: BreakFilter, whose: BreakRunOptions): Promise<Break[]> {
  const filter = checkOptions(FILTER_OPTIONS, given);
  // An empty variable in a script must not accept every break.
  if (Object.values(filter).every((value) => String(value).trim() === '')) {
    throw badOption(
      'no break is named, and no filter is given',
      'Name the breaks, or choose them by kind, age or amount.',
    );
  }
  const list = await listBreaksIn(home, { ...filter, ...whose, estimate: false });
  const breaks = list.breaks.filter(({ change, standing }) => !hasEnded(change) && standing !== 'accepted');
  if (breaks.length > 0) return breaks;
  const problem = `no break of run ${list.run} matches the filter and can be accepted`;
  throw new InputError({ code: 'unknown_break', problem, remedy: 'Nothing was accepted. Widen the filter.' });
}

/** A job's acceptances that were not undone, oldest first, including those whose breaks have since changed or gone. */
export function listAcceptances(options: BreakRunOptions = {}): Promise<LoggedAcceptance[]> {
  return readingHome(options, async (home) => {
    const { series } = await reconciliationIn(home, checkOptions(RUN_OPTIONS, options));
    return home.acceptances
      .list({ series })
      .map((entry) => ({ id: entry.breakId, ...acceptanceOf(entry), run: entry.run, facts: entry.facts }));
  });
}
