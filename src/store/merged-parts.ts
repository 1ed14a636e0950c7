import type { Index } from './indexes.js';
import type { Parts } from './parts.js';

/**
 * Indexes that hold one table of many checkpoints, row for row. A scan pays for each file that it opens, so one of these
 * is read in place of its parts. No seal covers them, so they are used only while a run is computed.
 */
export class MergedParts {
  readonly #parts: Parts;
  readonly #largestFirst = new Map<string, Index[]>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** They take the place of the table's earlier ones. */
  use(table: string, merged: readonly Index[]): void {
    this.#largestFirst.set(
      table,
      merged.toSorted((one, other) => other.checkpoints.length - one.checkpoints.length),
    );
  }

  /** Call it when a run ends, so that its results are read from what is sealed. */
  forget(): void {
    this.#largestFirst.clear();
  }

  /** The files that stand for some of the checkpoints, and the `rest`. One that is given twice counts twice. */
  async cover<Item extends { id: number }>(
    checkpoints: readonly Item[],
    table: string,
  ): Promise<{ paths: string[]; rest: Item[] }> {
    const paths: string[] = [];
    let rest = [...checkpoints];
    for (const { sha256, path, checkpoints: ids } of this.#largestFirst.get(table) ?? []) {
      const unmet = new Set(ids);
      const others = rest.filter(({ id }) => !unmet.delete(id));
      if (unmet.size > 0 || !(await this.#parts.isCached(sha256))) continue;
      paths.push(path);
      rest = others;
    }
    return { paths, rest };
  }
}
