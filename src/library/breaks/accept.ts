import { InputError } from '../../core/errors.js';
import { acceptanceOf, type Break, type BreakAcceptance, namesOf } from '../../reconcile/breaks/listing.js';
import { orderBreakIds } from '../../reconcile/breaks/names.js';
import { hasEnded } from '../../reconcile/breaks/rules/model.js';
import { readingHome } from '../../runs/with-home.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { type DecisionOptions, whoAndWhy } from '../decider.js';
import { type BreakRunOptions, findBreaksIn, reconciliationIn } from './list.js';

export interface AcceptOptions extends BreakRunOptions, DecisionOptions {}

export interface LoggedAcceptance extends BreakAcceptance {
  id: string;
  /** The run in which the break was seen. */
  run: string;
  facts: string;
}

function chosen(id: string, found: readonly Break[], run: string): Break[] {
  const exact = found.filter((each) => each.id === id);
  const matches = exact.length > 0 ? exact : found;
  const [match, ...others] = matches.filter((each) => !hasEnded(each.change));
  // A file has a break for each of its currencies.
  if (match && others.every(({ source }) => source === 'file' && match.source === 'file')) return [match, ...others];
  if (match) {
    const remedy = `Give one of ${[match, ...others].map((each) => each.id).join(', ')}.`;
    throw new InputError({ code: 'unknown_break', problem: `several breaks are about "${id}"`, remedy });
  }
  throw new InputError({
    code: 'unknown_break',
    problem: matches[0] ? `"${id}" is ${matches[0].change} in run ${run}` : `run ${run} has no break "${id}"`,
    remedy: 'Nothing was accepted. "daybook breaks" lists the breaks; --job or --run chooses whose.',
  });
}

type Candidates = Map<string | null, Break[]>;

async function breaksById(home: Home, run: Run, ids: readonly string[], signal?: AbortSignal): Promise<Candidates> {
  const candidates: Candidates = new Map(ids.map((id) => [id, []]));
  for (const each of await findBreaksIn(home, run, ids, signal)) {
    for (const name of namesOf(each)) candidates.get(name)?.push(each);
  }
  return candidates;
}

/** What is no break's id may be the name of an order. */
async function candidatesFor(home: Home, run: Run, ids: readonly string[], signal?: AbortSignal): Promise<Candidates> {
  const candidates = await breaksById(home, run, ids, signal);
  const unknown = ids.filter((id) => candidates.get(id)?.length === 0);
  const idsByName = await orderBreakIds(home, run, unknown, signal);
  if (idsByName.size === 0) return candidates;
  const ofOrders = await breaksById(home, run, [...idsByName.values()].flat(), signal);
  for (const [name, breakIds] of idsByName) {
    const breaks = breakIds.flatMap((id) => ofOrders.get(id) ?? []);
    candidates.set(name, breaks);
  }
  return candidates;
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
  const candidates = await candidatesFor(home, run, ids, options.signal);
  const breaks = [...new Set(ids.flatMap((id) => chosen(id, candidates.get(id) ?? [], run.id)))];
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
