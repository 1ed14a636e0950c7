// Where the books begin. All that happened earlier is replaced by the balances that it left.
import type { OpeningBasis } from '../../books/month.js';
import { type Relation, relationOf, sql } from '../../core/sql.js';
import { PAYOUT_SUBJECT } from '../../reconcile/breaks/rules/settlement.js';
import type { Facts } from './facts.js';
import { date, transfers } from './transfers.js';

/** A processor's balance or a bank account, in one currency. */
export interface CashAccount {
  role: 'clearing' | 'bank';
  party: string | null;
  currency: string;
}

export const keyOf = ({ role, party, currency }: { role: string; party: string | null; currency: string }): string =>
  JSON.stringify([role, party, currency]);

/** The `record` of an account's opening entry. */
export const openingRecord = ({ role, party, currency }: CashAccount): string =>
  ['opening', role, party, currency].filter((part) => part !== null).join(':');

/** What an account held before the first row of its files. */
export interface Initial extends CashAccount {
  minor: bigint;
  basis: Exclude<OpeningBasis, 'last_close'>;
  /** Set if no row states a payout's amount. Such payouts are the sums of their rows, and so can only imply zero. */
  isUnchecked?: boolean;
}

/**
 * What each processor's payouts imply that it held before its files begin. An automatic payout pays all the rows of its
 * batch, so the first ones pay more than the files list: the rest was there before. Once a batch adds up, all that is
 * older has been paid. A processor whose payouts name no rows implies nothing.
 */
export const impliedBalances = ({ settlement, carriedIn }: Facts): Relation => sql`
  WITH batch AS (
    SELECT *, 'batch:' || ${PAYOUT_SUBJECT} IN (SELECT id FROM ${carriedIn}) AS is_carried_in,
      min(last_posted_at) FILTER (status = 'closed' AND gross_minor > 0) OVER own AS first_whole_at,
      min(last_posted_at) FILTER (gross_minor > 0) OVER own AS first_sales_at
    FROM ${settlement} WHERE payout_id IS NOT NULL AND status <> 'open'
    WINDOW own AS (PARTITION BY processor, account, currency)
  )
  SELECT 'clearing' AS role, processor AS party, currency, 'implied' AS basis, bool_and(status = 'unstated') AS "isUnchecked",
    -coalesce(sum(difference_minor) FILTER (is_carried_in OR last_posted_at <= coalesce(first_whole_at, first_sales_at)), 0)::BIGINT
      AS minor
  FROM batch WHERE first_sales_at IS NOT NULL GROUP BY ALL`;

const INITIAL = { role: 'VARCHAR', party: 'VARCHAR', currency: 'VARCHAR', minor: 'BIGINT' };

/** The balances on the books' first day. An order's keeps the order's own day, from which its age is counted. */
export function openingTransfers({ booksBegin }: Facts, lines: Relation, initials: readonly Initial[]): Relation {
  const balances = sql`
    SELECT role, party, currency, order_id, 
      coalesce('order:' || order_id, concat_ws(':', 'opening', role, party, currency)) AS record, sum(minor) AS minor,
      if(order_id IS NULL, ${date(booksBegin)} - 1, min(happened_on)) AS day
    FROM (
      SELECT role, party, currency, amount_minor AS minor, day AS happened_on, if(role = 'receivable', order_id, NULL) AS order_id
      FROM ${lines}
      WHERE day < ${date(booksBegin)} AND role IN ('clearing', 'bank', 'in_transit', 'receivable', 'unmatched')
      UNION ALL BY NAME
      FROM ${relationOf(INITIAL, initials)}
    )
    GROUP BY role, party, currency, order_id`;
  return transfers(balances, {
    event: 'opening',
    debit: [sql`role`, sql`party`],
    credit: 'opening',
    amount: sql`minor`,
    order: sql`order_id`,
    hasNoRow: true,
  });
}
