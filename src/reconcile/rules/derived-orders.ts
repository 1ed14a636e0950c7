import { emptyRelation, sql } from '../../core/sql.js';
import { type Books, ledgerOf } from './books.js';
import { orderBalances } from './orders.js';

/** Adds the table `orders` to the rest of the books. For a few families that is quicker than finding their stored rows. */
export function withDerivedOrders(rest: Omit<Books, 'orders'>): Books {
  const books = { ...rest, orders: emptyRelation({ order_id: 'VARCHAR' }) };
  const captures = ledgerOf(books, 'capture');
  const refunds = sql`
    SELECT refund.*, capture.parent_id AS order_id
    FROM ${ledgerOf(books, 'refund')} AS refund JOIN ${captures} AS capture ON capture.record_id = refund.parent_id`;
  return { ...rest, orders: orderBalances(ledgerOf(books, 'order'), captures, refunds) };
}
