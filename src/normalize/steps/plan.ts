import { type Batch, batchesOf } from '../../steps/batches.js';
import type { StepContext } from '../../steps/step.js';
import { bytesIn, piecesOf } from '../rules/pieces.js';
import { assertDistinctBaseNames } from '../rules/sources.js';
import { refuseTooManyLines } from './record-limit.js';

/** Shares out the pieces of the manifest's files. */
export async function planPieces(context: StepContext): Promise<Batch[]> {
  const files = context.home.manifests.files(context.run.id);
  assertDistinctBaseNames(files.map((file) => file.name));
  const pieces = piecesOf(files);
  await refuseTooManyLines(context, pieces.flat());
  return batchesOf(pieces.map(bytesIn));
}
