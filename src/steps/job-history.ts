import type { Session } from '../duckdb/session.js';
import type { NamedRows } from '../files/compare.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';

/** What a bundle needs from a job whose runs also depend on earlier runs or on decisions. */
export interface JobHistory {
  /** The steps whose checkpoints cannot be computed again from the evidence. A bundle carries them. */
  steps: readonly string[];
  tableNames: readonly string[];
  /** The tables that follow from those checkpoints, with every decision up to now. */
  tables(home: Home, session: Session, run: Run): Promise<NamedRows[]>;
  /** A sentence for each way in which they disagree with the decisions, or with a fresh run on the same evidence. */
  contradictions(home: Home, session: Session, runs: Record<'sealed' | 'fresh', Run>): Promise<string[]>;
}
