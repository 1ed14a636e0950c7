import { InputError } from '../../../core/errors.js';
import { option, words } from '../../../core/phrases.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { hasEnded } from '../rules/model.js';
import { ordersNumbered } from './order-numbers.js';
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
    remedy: words`Nothing was recorded. "daybook breaks" lists the breaks. To look elsewhere, give ${option('job')} or ${option('run')}.`,
    remedyInApi: 'Nothing was recorded. Give the id of an open break of this run, as its list of breaks has it.',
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

/** The breaks that go by each name, also those that have ended. What is no break's id may be an order's number. */
export async function candidatesFor(
  home: Home,
  run: Run,
  ids: readonly string[],
  signal?: AbortSignal,
): Promise<Candidates> {
  const candidates = await breaksById(home, run, ids, signal);
  const unknown = ids.filter((id) => candidates.get(id)?.length === 0);
  const ordersByNumber = await ordersNumbered(home, run, unknown, signal);
  if (ordersByNumber.size === 0) return candidates;
  const orderIds = [...ordersByNumber.values()].flat().map((order) => `order:${order}`);
  const ofOrders = await findBreaksIn(home, run, orderIds, signal);
  for (const [number, orders] of ordersByNumber) {
    const about = ofOrders.filter(({ order }) => order !== null && orders.includes(order));
    // The break of the order itself goes before those of its payments.
    const own = about.filter(({ subject, order, change }) => subject === order && !hasEnded(change));
    candidates.set(number, own.length > 0 ? own : about);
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
