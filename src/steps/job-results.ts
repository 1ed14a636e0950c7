import type { Output } from '../files/write/output.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';

export interface Outcome<Summary = unknown> {
  /** The number of rows in each table. */
  counts: Record<string, number>;
  /** What the job found, as small JSON. */
  summary: Summary;
  /** What the user should know about how the files were read. */
  notices: string[];
}

/** How to read a job's results back from the checkpoints of a run whose computing steps have finished. */
export interface JobResults<Settings = unknown, Summary = unknown> {
  /** Needs only SQLite, so that a run that reused everything never loads DuckDB. */
  outcome(home: Home, run: Run<Settings>): Outcome<Summary>;
  output(home: Home, run: Run<Settings>): Promise<Output>;
}
