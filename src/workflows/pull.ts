import type { Steps } from '../activities/index.js';
import { together } from '../core/together.js';

/** Comes before a job's own steps. With no sources it adds nothing to a workflow's history. */
export async function pullSources(steps: Steps, run: string, sources: number): Promise<void> {
  await together(Array.from({ length: sources }, (_, position) => steps.pull(run, position)));
}
