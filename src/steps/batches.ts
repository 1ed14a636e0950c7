/** A range of positions: from `from` up to, but not including, `to`. */
export interface Batch {
  from: number;
  to: number;
}

// Each activity costs Temporal a round trip and several events of history, so small files share one.
const MAX_BATCHES = 100;
const BATCH_BYTES = 48 * 1024 * 1024;
// Opening a file that shares its query costs about as much as parsing this many bytes.
const FILE_OVERHEAD_BYTES = 64 * 1024;

/** Groups items of the given sizes into consecutive batches of similar cost. */
export function batchesOf(sizes: readonly number[]): Batch[] {
  const total = sizes.reduce((sum, bytes) => sum + bytes + FILE_OVERHEAD_BYTES, 0);
  const batchCost = Math.max(BATCH_BYTES, total / MAX_BATCHES);
  const batches: Batch[] = [];
  let from = 0;
  let cost = 0;
  for (const [position, bytes] of sizes.entries()) {
    cost += bytes + FILE_OVERHEAD_BYTES;
    if (cost < batchCost && position < sizes.length - 1) continue;
    batches.push({ from, to: position + 1 });
    from = position + 1;
    cost = 0;
  }
  return batches;
}
