import { writeOutput } from '../formats/write/output.js';
import { outcomeOf, outputOf } from '../results/index.js';
import { replaceInFile } from '../store/output-folder.js';
import type { Destination } from '../store/request.js';
import { SEAL_TO_COME } from '../store/run-seals.js';
import { attemptStep, type StepContext } from './step.js';

/** Writes a run's results to a folder, whole or not at all. `complete` seals the run just before the folder appears. */
export async function publishResults(
  { home, run, signal }: StepContext,
  out: Destination,
  complete?: () => void,
): Promise<void> {
  const output = await outputOf(home, run);
  const write = (draft: string): Promise<void> =>
    home.tables.withSession((session) => writeOutput(session, output, draft, out), signal);
  const completeAndStamp = (draft: string): void => {
    complete?.();
    for (const { name } of output.attachments) replaceInFile(draft, name, SEAL_TO_COME, home.runSeals.printed(run.id));
  };
  await home.publisher.publish(out, write, { run: run.id, complete: completeAndStamp });
}

/** Every job's last step: writes the results, if they were asked for, and completes the run. */
export async function publish(context: StepContext): Promise<void> {
  const { home, run } = context;
  // An attempt can succeed and its answer be lost.
  if (run.status === 'completed') return;

  await attemptStep(context, { name: 'publish' }, async (attempt) => {
    const { out } = run.request;
    const counts = out ? Object.values(outcomeOf(home, run).counts) : [];
    const complete = (): void => {
      home.steps.finish(attempt, { rows: counts.reduce((sum, rows) => sum + rows, 0) });
      home.runs.finish(run.id, 'completed');
    };
    if (out) await publishResults(context, out, complete);
    else home.store.durableTransaction(complete);
  });
}
