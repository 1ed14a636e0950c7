import { writeOutput } from '../formats/write/output.js';
import { outcomeOf, outputOf } from '../results/index.js';
import type { Destination } from '../store/request.js';
import { attemptStep, type StepContext } from './step.js';

/** Writes a run's results to a folder, whole or not at all. */
export async function publishResults(
  { home, run, signal }: StepContext,
  out: Destination,
  fence?: () => void,
): Promise<void> {
  const output = await outputOf(home, run);
  const write = (draft: string): Promise<void> =>
    home.tables.withSession((session) => writeOutput(session, output, draft, out), signal);
  await home.publisher.publish(out, write, fence);
}

/** Every job's last step: writes the results, if they were asked for, and completes the run. */
export async function publish(context: StepContext): Promise<void> {
  const { home, run } = context;
  // An attempt can succeed and its answer be lost.
  if (run.status === 'completed') return;

  await attemptStep(context, { name: 'publish' }, async (attempt) => {
    const { out } = run.request;
    if (out) await publishResults(context, out, () => home.steps.assertCurrent(attempt));
    const counts = out ? Object.values(outcomeOf(home, run).counts) : [];
    home.store.durableTransaction(() => {
      home.steps.finish(attempt, { rows: counts.reduce((sum, rows) => sum + rows, 0) });
      home.runs.finish(run.id, 'completed');
    });
  });
}
