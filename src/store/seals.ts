import { invariant } from '../core/errors.js';
import { hashJson } from './files.js';
import { nowMicros, type Store } from './store.js';

/** One link of the chain. */
export interface SealEntry {
  /** Counts up from 1, with no gap. */
  position: number;
  /** `acceptance` is what format 1 called a decision. */
  kind: 'run' | 'rebuild' | 'prune' | 'decision' | 'acceptance';
  /** A run's id, or a decision's position. */
  subject: string;
  /** JSON: the hashes of what is sealed. */
  content: string;
  sealedAt: number;
  previous: string;
  seal: string;
}

export const BEFORE_FIRST_SEAL = '0'.repeat(64);

const SELECT = 'SELECT position, kind, subject, content, sealed_at AS sealedAt, previous, seal FROM seals';

const sealOf = ({ position, kind, subject, content, sealedAt, previous }: Omit<SealEntry, 'seal'>): string =>
  hashJson([position, kind, subject, content, sealedAt, previous]);

export const isSound = (entry: SealEntry): boolean => sealOf(entry) === entry.seal;

/** The hash chain. Each entry's seal covers its content and the seal before it, and so all of history. */
export class Seals {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Call it in the transaction that stores what it seals. */
  append(kind: SealEntry['kind'], subject: string, content: object): string {
    invariant(this.#store.database.inTransaction, 'a seal is made along with what it seals');
    const entry = {
      position: this.issued() + 1,
      kind,
      subject,
      content: JSON.stringify(content),
      sealedAt: nowMicros(),
      previous: this.newest()?.seal ?? BEFORE_FIRST_SEAL,
    };
    const seal = sealOf(entry);
    const insert = 'INSERT INTO seals VALUES (@position, @kind, @subject, @content, @sealedAt, @previous, @seal)';
    this.#store.run(insert, { ...entry, seal });
    return seal;
  }

  /** How many entries were ever made. Counting on from here keeps a loss at the end visible as a gap. */
  issued(): number {
    return this.#store.get<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'seals'")?.seq ?? 0;
  }

  newest(): SealEntry | undefined {
    return this.#store.get(`${SELECT} ORDER BY position DESC LIMIT 1`);
  }

  /** Oldest first. */
  all(): SealEntry[] {
    return this.#store.all(`${SELECT} ORDER BY position`);
  }

  /** The newest entry of one kind about one subject. */
  find(kind: SealEntry['kind'], subject: string): SealEntry | undefined {
    return this.#store.get(`${SELECT} WHERE kind = ? AND subject = ? ORDER BY position DESC LIMIT 1`, kind, subject);
  }
}
