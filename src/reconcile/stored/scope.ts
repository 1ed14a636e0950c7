import { type Relation, type Schema, sql, unionAll } from '../../core/sql.js';
import type { CountedFacts, StepContext } from '../../steps/step.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { type ByFeed, byFeedTogether } from '../rules/deliveries.js';
import { BARE_DETAILS, DETAILS } from '../rules/exports/entries.js';
import { allDeliveries, deliveryCount, feedDeliveries, parsedFiles } from './deliveries.js';
import { deliverersOf } from './matches.js';

export interface ScopeFacts extends CountedFacts {
  base: { id: number; key: string } | null;
  /** The parse checkpoints of the files that the base lacks. */
  added?: number[];
  /** Those of the base's files that this run lacks. */
  removed?: number[];
  /** Neither the run nor its base has an export or a match, and the run has no choice. */
  hasBareDetails?: boolean;
}

/**
 * What a run must compute. With a base, which is an earlier result, that is every family that may differ from it: all the
 * deliveries of the files that were added or removed, and the families' other deliveries, which its tables hold. Those
 * are marked as kept or, if a match step delivers them, as added or removed. Without a base, the run computes everything.
 */
export type Scope = Checkpoint<ScopeFacts>;

/** What the steps after it depend on. Two scopes for the same inputs can differ in their base. */
export const scopeIdentity = (scope: Scope): unknown => [scope.key, scope.facts.base?.key];

/** The details that the deliveries in a scope have. */
export const detailsIn = ({ hasBareDetails }: Pick<ScopeFacts, 'hasBareDetails'>): Schema =>
  hasBareDetails ? BARE_DETAILS : DETAILS;

/** The deliveries that this run reconciles. */
export function deliveriesInScope({ home, run }: StepContext, scope: Scope): Promise<ByFeed<Relation>> {
  if (scope.facts.base) return familiesWith(home, scope, 'added');
  return allDeliveries(home, deliverersOf(home, run.id), detailsIn(scope.facts));
}

export const sizeOfScope = ({ home, run }: StepContext, scope: Scope): number =>
  scope.facts.base
    ? deliveryCount([scope]) + (scope.facts.rowsElsewhere ?? 0)
    : deliveryCount(parsedFiles(home, run.id));

/** The same families, as the base had them. */
export const deliveriesBefore = (home: Home, scope: Scope): Promise<ByFeed<Relation>> =>
  familiesWith(home, scope, 'removed');

function familiesWith(home: Home, scope: Scope, change: 'added' | 'removed'): Promise<ByFeed<Relation>> {
  const files = home.checkpoints.getAll(scope.facts[change] ?? []);
  return byFeedTogether(async (feed) => {
    const marked = await home.checkpoints.read(scope, feed);
    const own = sql`SELECT * EXCLUDE change FROM ${marked} WHERE change = 'kept' OR change = ${change}`;
    if (!files.some(({ tables }) => feed in tables)) return own;
    return unionAll([own, await feedDeliveries(home, files, feed, detailsIn(scope.facts))]);
  });
}
