import { setTimeout } from 'node:timers/promises';
import { createActivities, type Steps } from '../activities/index.js';
import { isFinal } from '../core/failure.js';
import { workflows } from '../workflows/index.js';
import { RETRIES } from '../workflows/retries.js';
import type { Assignment } from './engine.js';

type Activity = (...input: unknown[]) => Promise<unknown>;

/** Runs the workflow in this process, with no server. */
export async function runDirect({ home, run, signal }: Assignment): Promise<void> {
  const activities = Object.entries(createActivities(home, () => ({ signal })));
  const steps = activities.map(([name, activity]) => [name, retrying(activity as Activity, signal)]);
  await workflows[home.runs.get(run).job as keyof typeof workflows](Object.fromEntries(steps) as Steps, run);
}

function retrying(activity: Activity, signal: AbortSignal): Activity {
  return async (...input) => {
    for (let attempt = 1; ; attempt++) {
      try {
        return await activity(...input);
      } catch (error) {
        if (isFinal(error) || signal.aborted || attempt === RETRIES.maximumAttempts) throw error;
        await setTimeout(RETRIES.initialIntervalMs * 2 ** (attempt - 1));
      }
    }
  };
}
