import type { Steps } from '../activities/index.js';
import { together } from '../core/together.js';

export async function normalize(steps: Steps, run: string): Promise<void> {
  await steps.buildManifest(run);
  const batches = await steps.planPieces(run);
  await together(batches.map((batch) => steps.parsePieces(run, batch)));
  const quarantine = await steps.quarantineRepeats(run);
  await steps.checkEvents(run, quarantine);
  await steps.publish(run);
}
