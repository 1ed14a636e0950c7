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

/** The payouts of one currency whose days no statement covers. */
export interface WaitingPayouts {
  currency: string;
  payouts: number;
  amount: string;
  /** The days that statements would have to cover, as `YYYY-MM-DD`. */
  from: string;
  to: string;
}

export const waitingPayouts = (deposits: Relation): Relation => sql`
  SELECT currency, count(*)::INTEGER AS payouts, sum(amount_minor)::VARCHAR AS amount,
    min(due_on)::VARCHAR AS "from", max(expected_by)::VARCHAR AS "to"
  FROM ${deposits} WHERE status = 'waiting' GROUP BY currency ORDER BY currency`;
