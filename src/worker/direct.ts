import { setTimeout } from 'node:timers/promises';
import { createActivities, type Steps } from '../activities/index.js';
import { isFinal } from '../core/failure.js';
import { workflows } from '../workflows/index.js';
import { pullSources } from '../workflows/pull.js';
import { RETRIES } from '../workflows/retries.js';
import type { Assignment } from './engine.js';

type Activity = (...input: unknown[]) => Promise<unknown>;

/** Runs the workflow in this process, with no server. */
export async function runDirect({ home, run, signal }: Assignment): Promise<void> {
  home.tables.startEarly();
  const activities = Object.entries(createActivities(home, () => ({ signal })));
  const retried = activities.map(([name, activity]) => [name, retrying(activity as Activity, signal)]);
  const steps = Object.fromEntries(retried) as Steps;
  const { job, request } = home.runs.get(run);
  await pullSources(steps, run, request.pull?.sources.length ?? 0);
  await workflows[job as keyof typeof workflows](steps, run);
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
