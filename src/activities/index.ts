import type { StepContext } from '../steps/step.js';
import type { Home } from '../store/home.js';
import * as card from './card.js';
import { buildManifest } from './manifest/index.js';
import * as normalize from './normalize.js';
import { publish } from './publish.js';
import { pull } from './pull.js';
import * as reconcile from './reconcile.js';
import * as split from './split.js';

const ACTIVITIES = { pull, buildManifest, ...reconcile, ...split, ...normalize, ...card, publish };

type Activity = (context: StepContext, ...input: unknown[]) => Promise<unknown>;

/** The activities as a workflow calls them: with a run's id, and small JSON in and out. */
export type Steps = {
  [Name in keyof typeof ACTIVITIES]: (typeof ACTIVITIES)[Name] extends (
    context: never,
    ...input: infer Input
  ) => infer Result
    ? (run: string, ...input: Input) => Result
    : never;
};

export const callActivity = (name: keyof Steps, context: StepContext, input: readonly unknown[]): Promise<unknown> =>
  (ACTIVITIES[name] as Activity)(context, ...input);

/** Binds the activities to a home. `attempt` gives the running activity's signal to stop. */
export function createActivities(home: Home, attempt: () => { signal: AbortSignal }): Steps {
  const bound = (Object.keys(ACTIVITIES) as (keyof Steps)[]).map((name) => [
    name,
    async (run: string, ...input: unknown[]) =>
      callActivity(name, { home, run: home.runs.get(run), signal: attempt().signal }, input),
  ]);
  return Object.fromEntries(bound);
}
