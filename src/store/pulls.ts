import type { Content } from './evidence.js';
import type { Store } from './store.js';

export interface PulledFile extends Content {
  name: string;
  records: number;
}

/** Something that a source could not give. Times here are milliseconds since 1970. */
export interface Gap {
  /** It matters to the cutoffs after this time. */
  after: number;
  sentence: string;
}

/** What a source had given when its last pull ended. */
export interface Reach {
  /** By the source's own clock. It has given all that it has from before this time, apart from the gaps. */
  through: number;
  /** Why that may be earlier than the time of the pull, and what to do about it. */
  lag?: string | undefined;
  gaps: Gap[];
  notices: string[];
}

export interface PullState {
  /** A hash of the account or the queries. What was pulled under another is of no use. */
  identity: string;
  /** How many times files have been added. */
  rounds: number;
  /** The time from which the cursor has covered everything. */
  since?: number | undefined;
  /** Where the next pull starts. Only the source's own code reads it. */
  cursor?: unknown;
  /** Absent until a pull has ended. */
  reach?: Reach | undefined;
  /** When that pull began, by this machine's clock. */
  beganAt?: number | undefined;
}

/** What one job has pulled from one source. */
export class Pulls {
  readonly #store: Store;
  readonly #key: { job: string; source: string };

  constructor(store: Store, job: string, source: string) {
    this.#store = store;
    this.#key = { job, source };
  }

  state(): PullState | undefined {
    const row = this.#store.get<{ state: string }>(
      'SELECT state FROM pulls WHERE job = @job AND source = @source',
      this.#key,
    );
    return row && JSON.parse(row.state);
  }

  /** Oldest first. */
  files(): PulledFile[] {
    const query =
      'SELECT name, sha256, bytes, records FROM pulled_files WHERE job = @job AND source = @source ORDER BY id';
    return this.#store.all(query, this.#key);
  }

  /**
   * Adds the files and moves the cursor, both or neither. The files must be on the disk already. Those that they are
   * `replacing` stay in the evidence for as long as a run lists them.
   */
  advance(state: PullState, files: readonly PulledFile[], { replacing }: { replacing: boolean }): void {
    const insert = `
      INSERT INTO pulled_files (job, source, name, sha256, bytes, records)
      VALUES (@job, @source, @name, @sha256, @bytes, @records) ON CONFLICT DO NOTHING`;
    this.#store.durableTransaction(() => {
      if (replacing) this.#store.run('DELETE FROM pulled_files WHERE job = @job AND source = @source', this.#key);
      for (const file of files) this.#store.run(insert, { ...this.#key, ...file });
      this.#store.run('REPLACE INTO pulls VALUES (@job, @source, @state)', {
        ...this.#key,
        state: JSON.stringify(state),
      });
    });
  }
}

/** The evidence that later runs will read, whether or not any run lists it now. */
export const PULLED_CONTENTS = 'SELECT DISTINCT sha256 FROM pulled_files';
