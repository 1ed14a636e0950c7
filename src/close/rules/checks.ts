// What must hold of the postings. Each query gives no row if it does.
import { type Relation, sql } from '../../core/sql.js';
import type { Facts } from './facts.js';
import { sentPayouts } from './processors.js';

/** The processors whose postings do not come to the net of the run's own settlement. */
export const unlikeSettlement = (facts: Facts, lines: Relation): Relation => sql`
  SELECT party, currency FROM (
    SELECT party, currency, amount_minor FROM ${lines} WHERE role = 'clearing'
    UNION ALL
    SELECT processor, currency, amount_minor FROM ${sentPayouts(facts)}
    UNION ALL
    SELECT processor, currency, -net_minor FROM ${facts.settlement}
  )
  GROUP BY ALL HAVING sum(amount_minor) <> 0`;

/** The entries whose debits are not their credits. */
export const unbalanced = (postings: Relation): Relation => sql`
  SELECT record FROM ${postings} GROUP BY day, event, record, belongs_to, cause, currency HAVING sum(amount_minor) <> 0`;
