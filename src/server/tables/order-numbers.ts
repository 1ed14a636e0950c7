import { joinSql, type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { cellsOf } from './table.js';

/** The numbers by which the shop knows some orders. */
export type OrderNumbers = [id: string, number: string][];

/** `all` is what a job's `orderNumbers` gives. An id that is no order's is passed over. */
export async function numbersOf(session: Session, all: Relation | undefined, ids: string[]): Promise<OrderNumbers> {
  if (!all || ids.length === 0) return [];
  return (await cellsOf(session, sql`FROM ${all} WHERE order_id IN (${joinSql(ids)})`)) as OrderNumbers;
}
