// The breaks that are open at a close.
import { formatMoney } from '../core/currencies.js';
import { type Relation, sql } from '../core/sql.js';
import { table } from '../core/terminal.js';
import type { Session } from '../duckdb/session.js';
import { wordsOf } from '../reconcile/breaks/catalogue.js';

export interface OpenBreak {
  id: string;
  orderNumber: string | null;
  kind: string;
  currency: string | null;
  amountMinor: bigint | null;
}

export interface OpenBreaks {
  count: number;
  /** Up to 20. */
  largest: OpenBreak[];
}

const BREAKS_LISTED = 20;

/** `breaks` are in the order of the table `breaks`. */
export async function openBreaksIn(session: Session, breaks: Relation): Promise<OpenBreaks> {
  const open = sql`FROM ${breaks} WHERE standing = 'open'`;
  const count = await session.count(open);
  const largest = await session.all<OpenBreak>(sql`
    SELECT id, order_number AS "orderNumber", kind, currency, amount_minor AS "amountMinor" FROM ${open} LIMIT ${BREAKS_LISTED}`);
  return { count, largest };
}

export function listOpenBreaks({ count, largest }: OpenBreaks): string {
  const rows = largest.map(({ id, orderNumber, kind, currency, amountMinor }) => [
    orderNumber ?? id,
    wordsOf(kind).title,
    amountMinor === null || currency === null ? '' : formatMoney(amountMinor, currency),
    currency ?? '',
  ]);
  const more = count > largest.length ? `\n… and ${count - largest.length} more.` : '';
  return table(['Break', 'What is wrong', 'Amount', ''], rows) + more;
}

/** The files from which records have gone without anybody accepting that. */
export async function filesWithLosses(session: Session, breaks: Relation): Promise<string[]> {
  const files = await session.all<{ file: string }>(sql`
    SELECT DISTINCT parent_id AS file FROM ${breaks} WHERE kind = 'records_missing' AND standing = 'open' ORDER BY file`);
  return files.map(({ file }) => file);
}
