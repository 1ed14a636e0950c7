import { SharedRows } from './shared-rows.js';
import type { Store } from './store.js';

interface ReusedParse {
  position: number;
  item: string | null;
  rows: number;
  checkpoint: number | null;
  reusedAt: number;
}

const OF_RUN = "FROM run_steps WHERE run = ? AND name = 'parse' AND reused = 1 AND attempts = 0";

/** The parse steps that completed runs reused. They are the same day after day, so runs share them. */
export class ReusedParses {
  readonly #store: Store;
  readonly #rows: SharedRows<ReusedParse>;

  constructor(store: Store) {
    this.#store = store;
    this.#rows = new SharedRows(store, {
      table: 'parses',
      spans: 'parse_spans',
      columns: ['item', 'rows', 'checkpoint'],
      identity: ['item', 'checkpoint'],
    });
  }

  /** Moves a run's out of `run_steps`. Call it in the transaction that completes the run, before it is sealed. */
  share(run: string): void {
    const query = `SELECT position, item, rows, checkpoint, min(first_at) OVER () AS reusedAt ${OF_RUN} ORDER BY position`;
    const steps = this.#store.all<ReusedParse>(query, run);
    if (!steps[0]) return;
    for (const { position, first, last } of this.#rows.spansOf(steps)) {
      this.#store.run('INSERT INTO parse_spans VALUES (?, ?, ?, ?, ?)', run, position, first, last, steps[0].reusedAt);
    }
    this.#store.run(`DELETE ${OF_RUN}`, run);
  }

  /** Gives a run rows of its own again, so that they can change and leave other runs as they are. */
  unshare(run: string): void {
    this.#store.run('INSERT INTO run_steps SELECT * FROM reused_parses WHERE run = ?', run);
    this.#store.run('DELETE FROM parse_spans WHERE run = ?', run);
  }

  removeUnlisted(): void {
    this.#rows.removeUnlisted();
  }
}
