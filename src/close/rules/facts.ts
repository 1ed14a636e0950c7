import type { Relation } from '../../core/sql.js';
import type { Period } from '../period.js';

/** What a run found, as the rules of posting read it. `file_position` and `record_number` say where a row is. */
export interface Facts {
  period: Period;
  /** The first day of the first month that was closed. All that is older goes into the opening balances. */
  booksBegin: string;
  /** The result tables of these names. `ledger` also has what `withRows` adds. */
  ledger: Relation;
  orders: Relation;
  settlement: Relation;
  deposits: Relation;
  /** The result table, with each line's place. */
  bank: Relation;
  /** Each order's and cancellation's rows from before the cutoff, with their places. */
  orderRows: Relation;
  /** The `record` and the `reason` of each payment or refund that does not count, with its `parent_id`. */
  leftOut: Relation;
  /** The rows that moved a processor's balance, with their places. */
  movements: Relation;
  /** The same, summed within batches as the settlement has them. */
  batchLines: Relation;
  /** The table `breaks`, with the decisions in force. */
  breaks: Relation;
  /** The `id` of each break that belongs before the books began, whether or not it was accepted. */
  carriedIn: Relation;
  /** `order_id`, `total_minor` and `tax_minor`, where a file states an order's sales tax. */
  taxes: Relation;
}
