import { invariant } from '../../core/errors.js';
import { joinSql, type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { NOT_AN_OBJECT } from './contract.js';
import { type Fates, lines } from './tables.js';

export interface EventTally {
  counts: { orders: number; lines: number; rejects: number };
  /** How many rejects have each reason, the commonest first. A child's position is left out: `items[].invalid_sku`. */
  reasons: Record<string, number>;
  /** Accepted orders by currency. `gross` is in minor units, as digits. */
  money: { currency: string; orders: number; gross: string }[];
}

/** Some records, summed so that a lost, repeated or swapped one changes the result. */
type Sums = Record<'records' | 'bytes' | 'fingerprint', bigint>;
type OrderSums = Sums & Record<'items' | 'gross', bigint> & { currency: string };

const FINGERPRINT = sql`coalesce(sum(hash(position)), 0) AS fingerprint`;
const SUMS = sql`count(*) AS records, coalesce(sum(bytes), 0) AS bytes, ${FINGERPRINT}`;

const total = <Name extends string>(rows: readonly Record<Name, bigint>[], name: Name): bigint =>
  rows.reduce((sum, row) => sum + row[name], 0n);

/** Files that are likely in another format: compressed, UTF-16, CSV, or JSON spread over lines. */
export const filesWithoutObjects = (records: Relation): Relation => sql`
  SELECT source_id FROM ${records}
  GROUP BY source_id HAVING bool_and(reasons IN (${joinSql(NOT_AN_OBJECT)})) ORDER BY source_id`;

/** Counts the results, and fails unless they account for the whole input. */
export async function checkedTally(
  session: Session,
  { accepted, rejected, kept }: Fates,
  input: { records: number; bytes: number },
): Promise<EventTally> {
  const ordered = await session.all<OrderSums>(sql`
    SELECT currency, ${SUMS}, sum(item_count) AS items, sum(gross_minor) AS gross
    FROM ${accepted} GROUP BY currency ORDER BY currency`);
  const refused = await session.one<Sums>(sql`SELECT ${SUMS} FROM ${rejected}`);
  const listed = await session.one<Record<'items' | 'gross', bigint>>(
    sql`SELECT count(*) AS items, coalesce(sum(gross_minor), 0) AS gross FROM ${lines(kept)}`,
  );
  const expected = await session.one<Pick<Sums, 'fingerprint'>>(
    sql`SELECT ${FINGERPRINT} FROM range(${input.records}) AS every(position)`,
  );

  const all = [...ordered, refused];
  invariant(
    total(all, 'records') === BigInt(input.records) && total(all, 'fingerprint') === expected.fingerprint,
    'each record is in exactly one of orders and rejects',
  );
  invariant(total(all, 'bytes') === BigInt(input.bytes), 'the records hold every byte of the input');
  invariant(
    total(ordered, 'items') === listed.items && total(ordered, 'gross') === listed.gross,
    'the lines add up to their orders',
  );

  const reasons = await session.all<{ reason: string; rejects: bigint }>(sql`
    SELECT reason, count(*) AS rejects
    FROM (
      SELECT unnest(list_distinct([regexp_replace(reason, '[0-9]+]', ']') FOR reason IN reasons])) AS reason
      FROM ${rejected}
    )
    GROUP BY reason ORDER BY rejects DESC, reason`);
  return {
    counts: {
      orders: Number(total(ordered, 'records')),
      lines: Number(listed.items),
      rejects: Number(refused.records),
    },
    reasons: Object.fromEntries(reasons.map(({ reason, rejects }) => [reason, Number(rejects)])),
    money: ordered.map(({ currency, records, gross }) => ({ currency, orders: Number(records), gross: String(gross) })),
  };
}
