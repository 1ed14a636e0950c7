import { InputError } from '../../../core/errors.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { hasEnded } from '../rules/model.js';
import { orderBreakIds } from './names.js';
import { type Break, namesOf } from './queries.js';
import { findBreaksIn } from './read.js';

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

/** The breaks that a person means by these names. It refuses a name that fits none, or several. */
export async function breaksNamed(
  home: Home,
  run: Run,
  ids: readonly string[],
  signal?: AbortSignal,
): Promise<Break[]> {
  const candidates = await candidatesFor(home, run, ids, signal);
  return [...new Set(ids.flatMap((id) => chosen(id, candidates.get(id) ?? [], run.id)))];
}
