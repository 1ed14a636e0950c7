// Every bank line that is not a customer's payment.
import { type Relation, type Sql, sql } from '../../core/sql.js';
import { PAYOUT_SUBJECT } from '../../reconcile/breaks/rules/settlement.js';
import type { Facts } from './facts.js';
import { transfers } from './transfers.js';

const IN_TRANSIT: ['in_transit', Sql] = ['in_transit', sql`processor`];

export function bankTransfers({ bank, deposits, carriedIn }: Facts): Relation[] {
  const lines = sql`SELECT *, booked_on AS day, 'bank:' || line_id AS record FROM ${bank} WHERE status <> 'customer_payment'`;
  const role = sql`
    CASE
      WHEN status = 'payout'                        THEN 'in_transit'
      WHEN status IN ('rule', 'other_debit')        THEN 'bank_other'
      WHEN record IN (SELECT id FROM ${carriedIn})  THEN 'carried_in'
      ELSE 'unmatched'
    END`;
  // A payout that the bank converted leaves `in_transit` in the currency in which it went in.
  const converted = sql`
    SELECT *, credited_on AS day, 'payout:' || ${PAYOUT_SUBJECT} AS record
    FROM ${deposits} WHERE credited_currency <> currency`;
  const conversion = { event: 'deposit', debit: 'exchange', credit: IN_TRANSIT, hasNoRow: true } as const;
  return [
    transfers(lines, {
      event: sql`if(status = 'payout', 'deposit', 'bank_line')`,
      debit: ['bank', sql`account`],
      credit: [role, sql`CASE status WHEN 'payout' THEN processor WHEN 'rule' THEN matched_to END`],
      amount: sql`amount_minor`,
      breakId: sql`record`,
    }),
    transfers(converted, { ...conversion, amount: sql`amount_minor` }),
    transfers(sql`FROM ${converted} QUALIFY 1 = row_number() OVER (PARTITION BY credit_id ORDER BY record)`, {
      ...conversion,
      currency: sql`credited_currency`,
      amount: sql`-credited_minor`,
    }),
  ];
}
