import { type Relation, sql } from '../../core/sql.js';
import type { StepContext } from '../../steps/step.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { type ByFeed, byFeedInTurn } from '../rules/deliveries.js';
import { allDeliveries, deliveryCount, parsedFiles } from './deliveries.js';
import { deliverersOf } from './matches.js';

/**
 * What a run must compute. With a base, which is an earlier result, its tables hold the deliveries of every family that
 * may differ from the base, each marked as kept, added or removed. Without one, the run computes everything.
 */
export type Scope = Checkpoint<{ base: { id: number; key: string } | null }>;

/** What the steps after it depend on. Two scopes for the same inputs can differ in their base. */
export const scopeIdentity = (scope: Scope): unknown => [scope.key, scope.facts.base?.key];

/** The deliveries that this run reconciles. */
export function deliveriesInScope({ home, run }: StepContext, scope: Scope): Promise<ByFeed<Relation>> {
  if (scope.facts.base) return familiesWithout(home, scope, 'removed');
  return allDeliveries(home, deliverersOf(home, run.id));
}

export const sizeOfScope = ({ home, run }: StepContext, scope: Scope): number =>
  deliveryCount(scope.facts.base ? [scope] : parsedFiles(home, run.id));

/** The same families, as the base had them. */
export const deliveriesBefore = (home: Home, scope: Scope): Promise<ByFeed<Relation>> =>
  familiesWithout(home, scope, 'added');

const familiesWithout = (home: Home, scope: Scope, change: string): Promise<ByFeed<Relation>> =>
  byFeedInTurn(async (feed) => {
    const marked = await home.checkpoints.read(scope, feed);
    return sql`SELECT * EXCLUDE change FROM ${marked} WHERE change <> ${change}`;
  });
