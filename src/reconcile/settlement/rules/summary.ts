import { identifier, type Relation, sql } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';

/** A processor's money in one currency, over all its batches. Minor units as text, since JSON numbers lose digits. */
export interface SettledMoney {
  processor: string;
  currency: string;
  gross: string;
  refunds: string;
  fees: string;
  disputes: string;
  other: string;
  net: string;
}

export const settledMoney = (session: Session, batches: Relation): Promise<SettledMoney[]> =>
  session.all(sql`
    SELECT processor, currency, sum(gross_minor)::VARCHAR AS gross, sum(refunds_minor)::VARCHAR AS refunds,
      sum(fees_minor)::VARCHAR AS fees, sum(disputes_minor)::VARCHAR AS disputes, sum(other_minor)::VARCHAR AS other,
      sum(net_minor)::VARCHAR AS net
    FROM ${batches} GROUP BY ALL ORDER BY processor, currency`);

/** The number of rows with each value of a column. */
export async function countsBy(session: Session, rows: Relation, column: string): Promise<Record<string, number>> {
  const counts = await session.all<{ label: string; rows: bigint }>(
    sql`SELECT ${identifier(column)} AS label, count(*) AS rows FROM ${rows} GROUP BY label ORDER BY label`,
  );
  return Object.fromEntries(counts.map(({ label, rows }) => [label, Number(rows)]));
}
