// Pairs of a payment and a due that have no rival, in either direction.
import { groupedBy } from '../../../../core/groups.js';
import type { Due } from '../desk.js';
import { only, type Payment } from '../model.js';
import { orderTimes, type Timeline, timelinesOf, type Window } from '../timeline.js';

export interface PairSearch {
  payments: readonly Payment[];
  dues: readonly Due[];
  /** A payment and a due can be a pair only if they share a key, lie within the window, and `fit`. */
  keysOfPayment(payment: Payment): string[];
  keysOfDue(due: Due): string[];
  windowOf(payment: Payment): Window;
  fit(payment: Payment, due: Due): boolean;
}

export type Pair = [Payment, Due];

/** The dues that each payment can be for, and those among so many like ones that they were not looked at. */
export interface Candidates {
  duesOf: Map<Payment, Due[]>;
  crowded: Set<Due>;
}

/** Nothing can be told apart among more, and looking at each pair would take time by the square of their number. */
const MAX_CANDIDATES = 24;
const MAX_ROUNDS = 8;

type Range = [start: number, end: number];

function* duesIn({ items }: Timeline<Due>, ranges: Range[]): Generator<Due> {
  let done = 0;
  for (const [start, end] of ranges.sort(([one], [other]) => one - other)) {
    yield* items.slice(Math.max(start, done), end);
    done = Math.max(done, end);
  }
}

export function candidatesOf(search: PairSearch): Candidates {
  const timelines = timelinesOf(search.payments.length > 0 ? search.dues : [], search.keysOfDue);
  const duesOf = new Map<Payment, Due[]>();
  const crowds: { timeline: Timeline<Due>; range: Range }[] = [];
  for (const payment of search.payments) {
    const period = orderTimes(payment, search.windowOf(payment));
    const own = search.keysOfPayment(payment).flatMap((key) => timelines.get(key) ?? []);
    const stretches = own.map((timeline) => ({ timeline, range: timeline.placesIn(period) }));
    if (stretches.some(({ range: [start, end] }) => end - start > MAX_CANDIDATES)) {
      crowds.push(...stretches);
      continue;
    }
    const near = new Set(stretches.flatMap(({ timeline, range }) => timeline.items.slice(...range)));
    duesOf.set(
      payment,
      [...near].filter((due) => search.fit(payment, due)),
    );
  }
  const crowded = [...groupedBy(crowds, ({ timeline }) => [timeline])].flatMap(([timeline, stretches]) => [
    ...duesIn(
      timeline,
      stretches.map(({ range }) => range),
    ),
  ]);
  return { duesOf, crowded: new Set(crowded) };
}

/** The payments with one candidate, which every other payment that has it `canSpare`. */
function undisputed({ duesOf, crowded }: Candidates, canSpare: (dues: readonly Due[]) => boolean): Pair[] {
  const claims = groupedBy(duesOf.values(), (dues) => (canSpare(dues) ? [] : dues));
  return [...duesOf].flatMap(([payment, dues]): Pair[] => {
    const due = only(dues);
    return due && !crowded.has(due) && claims.get(due)?.length === 1 ? [[payment, due]] : [];
  });
}

/** The pairs in which each is the other's only candidate. */
export const solePairs = (candidates: Candidates): Pair[] => undisputed(candidates, () => false);

/** Those, and the pairs that are left once they are ruled out: an order, its payment, a like order and its payment. */
export function pairsByRulingOut({ duesOf, crowded }: Candidates): Pair[] {
  const pairs: Pair[] = [];
  let left = duesOf;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const found = new Map(undisputed({ duesOf: left, crowded }, (dues) => dues.length > 1));
    if (found.size === 0) break;
    for (const pair of found) pairs.push(pair);
    const taken = new Set(found.values());
    const others = [...left].filter(([payment]) => !found.has(payment));
    left = new Map(others.map(([payment, dues]) => [payment, dues.filter((due) => !taken.has(due))]));
  }
  return pairs;
}
