// Much is stored as a stack: a first result, and on it what each later day changed.

/** Each entry makes a stack a little slower to read, and each merge stores its rows once more. */
export const MAX_STACK = 30;

/**
 * The depth from which merging a stack's entries rewrites the fewest rows for each entry that it saves. So the small new
 * entries are merged often, and the large old ones seldom. `rows` has the size of each, oldest first.
 */
export function depthToMergeFrom(rows: readonly number[]): number {
  const costs = rows.slice(0, -1).map((_size, depth) => {
    const merged = rows.slice(depth);
    return merged.reduce((sum, size) => sum + size) / (merged.length - 1);
  });
  return costs.indexOf(Math.min(...costs));
}
