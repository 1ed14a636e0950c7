import type { Relation } from '../core/sql.js';
import type { Session } from '../duckdb/session.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import type { Origin } from './origin.js';

export const POPULATIONS = ['orders', 'payments', 'refunds', 'payouts', 'bank', 'breaks'] as const;
export type PopulationName = (typeof POPULATIONS)[number];

export interface Population {
  /** What it holds, and where an auditor finds the same rows. It completes the sentence "The population is …". */
  description: string;
  /**
   * The columns of `PopulationItem`, with `day` as a date in the run's zone. `id` is unique. A break may have no
   * currency, amount or day.
   */
  rows: Relation;
}

export interface PopulationItem {
  id: string;
  /** What `explain` takes. */
  record: string;
  currency: string | null;
  amount_minor: bigint | null;
  day: string | null;
  status: string;
}

/** A row of an input file that bears on a sampled item. Its text stays in the evidence. */
export interface TraceRow extends Omit<Origin, 'text'> {
  /** Such as `order`, `capture`, `fee` or `bank_line`. */
  kind: string;
  record_id: string | null;
  currency: string | null;
  amount_minor: bigint | null;
  /** What became of the row, such as `counted` or `duplicate`. */
  outcome: string;
}

export interface Trace {
  /** The number by which staff know the item's order, if it has one. */
  order_number: string | null;
  trace: TraceRow[];
  /** Whether the item has more rows than are listed. */
  truncated: boolean;
}

/** A job's part in `sample`. */
export interface JobSampling<Settings = unknown> {
  /** Nothing, if the run has no such table. */
  population(home: Home, run: Run<Settings>, name: PopulationName): Promise<Population | undefined>;
  /** One trace for each item, in the same order. */
  traces(
    home: Home,
    run: Run<Settings>,
    session: Session,
    sample: { of: PopulationName; items: readonly PopulationItem[] },
  ): Promise<Trace[]>;
}
