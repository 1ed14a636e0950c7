import type { Home } from '../store/home.js';

export async function hasIntactCheckpoints(home: Home, run: string): Promise<boolean> {
  const unpacked = new Set<string>();
  for (const step of home.steps.checkpointed(run)) {
    const checkpoint = home.checkpoints.lookUp(step.checkpoint);
    if (!checkpoint || !(await home.checkpoints.isIntact(checkpoint, unpacked))) return false;
  }
  return true;
}
