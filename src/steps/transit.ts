// The rows that one worker passes to another are of no use once the run has ended. They stay in the object store, and
// the home keeps only their hashes.
import type { Checkpoint } from '../store/checkpoints.js';
import { hashJson } from '../store/files.js';
import type { CountedFacts } from './step.js';

interface TransitFacts extends CountedFacts {
  inTransit: Checkpoint['tables'];
}

/** The facts of a step whose tables only other shared steps read. */
export const FOR_WORKERS_ONLY: TransitFacts = { inTransit: {} };

const inTransit = ({ facts }: Checkpoint): Checkpoint['tables'] | undefined =>
  (facts as Partial<TransitFacts> | null)?.inTransit;

/**
 * A worker's checkpoint as the home stores it. If its tables stay in transit, it gets a key that no step looks up: they
 * are removed when the run ends or fails, so they must then be computed again.
 */
export function asKeptAtHome(checkpoint: Checkpoint): Checkpoint {
  if (!inTransit(checkpoint)) return checkpoint;
  const { key, tables } = checkpoint;
  const rowsElsewhere = Object.values(tables).reduce((sum, { rows }) => sum + rows, 0);
  const facts: TransitFacts = { inTransit: tables, rowsElsewhere };
  return { ...checkpoint, key: hashJson([key, tables]), tables: {}, facts };
}

/** One table of a checkpoint, wherever it lies, as a checkpoint for a shared step to read. */
export function withOnlyTable(checkpoint: Checkpoint, name: string): Checkpoint | undefined {
  const table = checkpoint.tables[name] ?? inTransit(checkpoint)?.[name];
  return table && { ...checkpoint, tables: { [name]: table }, facts: {} };
}
