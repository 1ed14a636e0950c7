import { writeOutput } from '../files/write/output.js';
import { outcomeOf, outputOf } from '../jobs/index.js';
import { attemptStep, type StepContext } from '../steps/step.js';
import { overtakingRun, withdrawDestination } from '../store/later-results.js';
import { replaceInFile } from '../store/output-folder.js';
import type { Destination } from '../store/request.js';
import { SEAL_TO_COME } from '../store/run-seals.js';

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
  await home.publisher.publish(out, write, { run: run.id, job: run.request.name, complete: completeAndStamp });
}

/** Stops a publication that a newer run has overtaken. */
class Overtaken extends Error {}

/** Writes the results unless the folder has a newer run's, as when an old day is retried. False if it has. */
async function publishUnlessOvertaken(context: StepContext, out: Destination, complete: () => void): Promise<boolean> {
  const isOvertaken = (): boolean => overtakingRun(context.home.store, context.run) !== undefined;
  if (isOvertaken()) return false;
  try {
    await publishResults(context, out, () => {
      // The newer run may have finished while this one was writing.
      if (isOvertaken()) throw new Overtaken();
      complete();
    });
    return true;
  } catch (error) {
    if (error instanceof Overtaken) return false;
    throw error;
  }
}

/** Every job's last step: writes the results, if they were asked for, and completes the run. */
export async function publish(context: StepContext): Promise<void> {
  const { home, run } = context;
  // An attempt can succeed and its answer be lost.
  if (run.status === 'completed') return;

  await attemptStep(context, { name: 'publish' }, async (attempt) => {
    const { out } = run.request;
    const counts = out ? Object.values(outcomeOf(home, run).counts) : [];
    const written = counts.reduce((sum, rows) => sum + rows, 0);
    const complete = (rows: number): void => {
      home.steps.finish(attempt, { rows });
      home.runs.finish(run.id, 'completed');
    };
    if (out && (await publishUnlessOvertaken(context, out, () => complete(written)))) return;
    home.store.durableTransaction(() => {
      if (out)
        withdrawDestination(
          home.store,
          run.id,
          `${out.folder} keeps its later result, so this one stays in the store.`,
        );
      complete(0);
    });
  });
}
