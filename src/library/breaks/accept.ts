import { breaksNamed } from '../../reconcile/breaks/list/choose.js';
import { acceptanceOf, type Break, type BreakAcceptance } from '../../reconcile/breaks/list/queries.js';
import { readingHome } from '../../runs/with-home.js';
import type { Home } from '../../store/home.js';
import { type DecisionOptions, whoAndWhy } from '../decider.js';
import { type BreakRunOptions, reconciliationIn } from './list.js';

export interface AcceptOptions extends BreakRunOptions, DecisionOptions {}

export interface LoggedAcceptance extends BreakAcceptance {
  id: string;
  /** The run in which the break was seen. */
  run: string;
  facts: string;
}

/**
 * Records that breaks are known and need no more attention, for as long as their facts stay the same. It accepts all
 * of them or none. A break is named by its id, by the id of its order, transaction or payout, or by its order's
 * name in the shop.
 */
export function acceptBreaks(ids: readonly string[], options: AcceptOptions): Promise<Break[]> {
  return readingHome(options, (home) => acceptBreaksIn(home, ids, options));
}

/** The same in a home that is already open. */
export async function acceptBreaksIn(home: Home, ids: readonly string[], options: AcceptOptions): Promise<Break[]> {
  const { by, reason } = whoAndWhy(options, 'the break can be left');
  const run = await reconciliationIn(home, options);
  const breaks = await breaksNamed(home, run, ids, options.signal);
  const entries = home.acceptances.addAll(
    breaks.map(({ id, facts }) => ({ series: run.series, breakId: id, facts, by, reason, run: run.id })),
  );
  const acceptances = entries.map(acceptanceOf);
  return breaks.map((each, index) => ({ ...each, standing: 'accepted', acceptance: acceptances[index] ?? null }));
}

/** Every acceptance of a job, oldest first, including those whose breaks have since changed or gone. */
export function listAcceptances(options: BreakRunOptions = {}): Promise<LoggedAcceptance[]> {
  return readingHome(options, async (home) => {
    const { series } = await reconciliationIn(home, options);
    return home.acceptances
      .list({ series })
      .map((entry) => ({ id: entry.breakId, ...acceptanceOf(entry), run: entry.run, facts: entry.facts }));
  });
}
