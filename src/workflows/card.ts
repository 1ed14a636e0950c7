import type { Steps } from '../activities/index.js';
import { together } from '../core/together.js';

async function readInput(steps: Steps, run: string): Promise<number> {
  const { batches } = await steps.buildManifest(run);
  await together(batches.map((batch) => steps.parseCardFiles(run, batch)));
  return steps.combineCardInputs(run);
}

export async function cardLag(steps: Steps, run: string): Promise<void> {
  const input = await readInput(steps, run);
  const curve = await steps.learnLagCurve(run, input);
  await steps.adjustForLag(run, { input, curve });
  await steps.publish(run);
}

export async function cardRedate(steps: Steps, run: string): Promise<void> {
  const input = await readInput(steps, run);
  const moves = await steps.spreadCardDebits(run, input);
  await steps.adjustDates(run, { input, moves });
  await steps.publish(run);
}
