import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { resultsOf } from './earlier.js';

/** Whether another run matches its seal, and the records of its steps can be read. */
export function isSound(home: Home, run: Run): boolean {
  const steps = home.steps.checkpointed(run.id).filter(({ name }) => name !== 'parse');
  return (
    home.runSeals.condition(run.id) === 'intact' && steps.every(({ checkpoint }) => home.checkpoints.lookUp(checkpoint))
  );
}

/** Whether a sound run's tables can be read, along with the parsed files that they are made from. */
export async function hasIntactResults(home: Home, run: Run): Promise<boolean> {
  for (const result of resultsOf(home, run)) {
    if (!(await home.checkpoints.isIntact(result))) return false;
  }
  return true;
}
