// What `runStep` does, for many small steps in one commit.
import type { Checkpoint } from '../../store/checkpoints.js';
import { findEarlier, keyOf, markReused, type StepContext, type StepDefinition, storeResult } from '../step.js';

/** Lets earlier checkpoints stand in for the steps that have one, and gives each step's. */
export async function reuseAll<Facts>(
  context: StepContext,
  steps: readonly StepDefinition[],
): Promise<(Checkpoint<Facts> | undefined)[]> {
  const earlier = await findEarlier<Facts>(context, steps.map(keyOf));
  context.home.store.transaction(() => {
    for (const [index, step] of steps.entries()) {
      const checkpoint = earlier[index];
      if (checkpoint) markReused(context, step, checkpoint);
    }
  });
  return earlier;
}

type FinishedStep<Facts> = StepDefinition & Pick<Checkpoint<Facts>, 'tables' | 'facts'>;

/** Makes a checkpoint for each of the steps that one query has done. Their parts must be stored already. */
export function storeAll<Facts>(
  { home, run }: StepContext,
  steps: readonly FinishedStep<Facts>[],
  startedAt: number,
): Checkpoint<Facts>[] {
  const store = (step: FinishedStep<Facts>, index: number): Checkpoint<Facts> => {
    const { name, position, item, version, tables, facts } = step;
    // The first takes the query's time, so that the steps' times add up.
    const attempt = home.steps.begin({ run: run.id, name, position, item }, index === 0 ? startedAt : undefined);
    return storeResult(home, attempt, { key: keyOf(step), version, tables, facts, needs: [] });
  };
  return home.store.transaction(() => steps.map(store));
}
