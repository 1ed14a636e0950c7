import type { DayNumber } from '../../../../core/days.js';
import { type Relation, relationOf, sql } from '../../../../core/sql.js';
import { dateOf } from '../days.js';

/** Money by which a stated balance moved, and that no line lists. */
export interface Gap {
  kind: 'statement_differs' | 'statement_gap' | 'balance_gap';
  /** The bank account, if a file names it, or the processor. */
  account: string | null;
  currency: string;
  /** The days of the two balances that do not agree. */
  from: DayNumber;
  to: DayNumber;
  /** Positive if more came in than is listed. */
  amount: bigint;
}

const GAP = {
  kind: 'VARCHAR',
  account: 'VARCHAR',
  currency: 'VARCHAR',
  from: 'INTEGER',
  to: 'INTEGER',
  amount: 'BIGINT',
};

/** A statement that two files hold has its gap once. */
export const gapRows = (gaps: readonly Gap[]): Relation => sql`
  SELECT DISTINCT account, currency, ${dateOf(sql`"from"`)} AS first_day, ${dateOf(sql`"to"`)} AS last_day, kind,
    amount AS amount_minor
  FROM ${relationOf(GAP, gaps)} ORDER BY ALL NULLS FIRST`;
