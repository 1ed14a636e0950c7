import { type Relation, sql } from '../../../core/sql.js';

/** The bank lines of one currency that ended in one place. Minor units as text, since JSON numbers lose digits. */
export interface BankTotal {
  currency: string;
  status: string;
  /** The processor of a payout, or the label of a rule. */
  name: string | null;
  lines: number;
  credits: string;
  debits: string;
}

export const bankTotals = (bank: Relation): Relation => sql`
  SELECT currency, status, if(status = 'rule', matched_to, processor) AS name, count(*)::INTEGER AS lines,
    sum(greatest(amount_minor, 0))::VARCHAR AS credits, sum(greatest(-amount_minor, 0))::VARCHAR AS debits
  FROM ${bank} GROUP BY ALL ORDER BY currency, status, name`;
