// A closed month, as the journal and the accountant's pack are handed it.
import type { Relation } from '../core/sql.js';
import type { ReconcileSettings } from '../reconcile/settings.js';
import type { Run } from '../store/runs.js';
import type { Role } from './postings.js';

/** A row of `balances.csv`: closing = opening + sales − refunds − fees − disputes + other − paid out. */
export interface BalanceRow {
  /** The processor. */
  account: string;
  currency: string;
  opening_minor: bigint;
  sales_minor: bigint;
  refunds_minor: bigint;
  fees_minor: bigint;
  disputes_minor: bigint;
  other_minor: bigint;
  paid_out_minor: bigint;
  closing_minor: bigint;
}

/** Where an opening balance comes from. Only a bank's can be `unknown`, and its figures then count from zero. */
export type OpeningBasis = 'last_close' | 'stated' | 'implied' | 'given' | 'unknown';

/** An account of one of the `CARRIED_ROLES`. Debits are positive, and closing is opening plus the month's postings. */
export interface AccountBalance {
  role: Role;
  party: string | null;
  currency: string;
  opening: bigint;
  closing: bigint;
  basis: OpeningBasis;
  /** The balance that the files themselves state for the month's end, if they do. */
  stated?: bigint | null;
}

/** The relations last as long as the session that came with them, and have no order unless one is stated. */
export interface ClosedMonth {
  /** Such as `2026-01`. */
  period: string;
  /** Local days, such as `2026-01-01` and `2026-01-31`. */
  firstDay: string;
  lastDay: string;
  timezone: string;
  /** The job's name, if it has one. */
  name: string | null;
  /** The run at the month's cutoff. */
  run: Run<ReconcileSettings>;
  closedBy: string;
  /** ISO 8601, in UTC. */
  closedAt: string;
  /** Why it was closed over open breaks, or empty. */
  reason: string;
  seal: string;
  /** The job's decisions after the first of these numbers, and up to the second, were made for this month. */
  decisions: { after: number; upTo: number };
  /** The month's `POSTING`s, corrections included. The opening balances are in `accounts`, and not here. */
  postings: Relation;
  /** The postings of this close and of all before it, with the opening balances. What an order owes is a sum of these. */
  postingsToDate: Relation;
  accounts: AccountBalance[];
  balances: BalanceRow[];
  /** The rows of `corrections.csv`, in order. */
  corrections: Relation;
  /** Like the run's table `breaks`, in its order, with the decisions that were in force at the close. */
  breaks: Relation;
  /** What a reader must know, in sentences. */
  notes: string[];
}
