import { basename } from 'node:path';
import { InputError } from '../../core/errors.js';

/** A row names its file by base name alone, so two files must not share one. */
export function assertDistinctBaseNames(paths: readonly string[]): void {
  const seen = new Map<string, string>();
  for (const path of paths) {
    const earlier = seen.get(basename(path));
    if (earlier !== undefined) {
      throw new InputError({
        code: 'repeated_base_name',
        at: { file: path },
        problem: earlier === path ? 'this file is given twice' : `it has the same base name as ${earlier}`,
        remedy: 'Rows name their file by its base name, so give each file once and under a name of its own.',
      });
    }
    seen.set(basename(path), path);
  }
}
