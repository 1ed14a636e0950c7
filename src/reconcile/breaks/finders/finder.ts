import type { Relation, Sql } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import type { Books } from '../../rules/books.js';
import type { ReconcileSettings } from '../../settings.js';

/** The run whose breaks are looked for. */
export interface Search {
  home: Home;
  session: Session;
  run: Run<ReconcileSettings>;
  /** On a daily run these hold only the families that were recomputed. */
  books: Books;
}

/** Finds the breaks whose ids start with certain words. */
export interface Finder {
  /** Those words: the values of the column `source`. No other finder may use them. */
  sources: readonly string[];
  /**
   * `family`: a break depends only on its own record's family, so a daily run looks only at the families that changed.
   * `whole`: a break may depend on any file or on the cutoff, so every run finds them all.
   */
  scope: 'family' | 'whole';
  /** The id of the order that one of its breaks is about, from the break's own columns. */
  orderOf?: Sql;
  /** A person may name one of its breaks by its `parent_id`, such as the processor's id of a payout. */
  isNamedByParent?: boolean;
  /** `explain` tells the story of the break's `parent_id`, and not that of its subject. */
  isExplainedByParent?: boolean;
  /** Rows with the columns of `BREAK`, in that order. Nothing, if the run has no files that could give any. */
  find(search: Search): Promise<Relation | undefined>;
}
