// The store keeps a failure without the cells that it quotes. The process that met it remembers them, for its console.
import { describeFailure, discreetFailure, type Failure } from '../core/failure.js';
import type { Run } from '../store/runs.js';

const MOST_REMEMBERED = 100;

const recent = new Map<string, { stored: Failure; whole: Failure }>();

/** Gives the failure to store. */
export function rememberFailure(run: string, error: unknown): Failure {
  const stored = discreetFailure(error);
  recent.set(run, { stored, whole: describeFailure(error) });
  const [oldest = run] = recent.keys();
  if (recent.size > MOST_REMEMBERED) recent.delete(oldest);
  return stored;
}

/** Why a run failed, with the cells if this process met that very failure. */
export function wholeFailure({ id, failure }: Run): Failure | null {
  const remembered = recent.get(id);
  return remembered && remembered.stored.message === failure?.message ? remembered.whole : failure;
}
