// What the tables of a parsed file come to.
import { emptyRelation, type Relation, type Sql, sql, unionAll, withAllColumns } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { NO_CURRENCY } from '../../sources/banks/relations.js';
import { DESTINATIONS } from '../rules/exports/entries.js';

/** The rows of one kind and currency. The kind is an entry's, or `bank_credit` or `bank_debit`. */
export interface FileTotal {
  kind: string;
  currency: string | null;
  rows: bigint;
  /** Null for rows that are no money, such as an order's further items. */
  amountMinor: bigint | null;
}

/** The rows that a run leaves out for one reason, such as `invalid_currency`. */
export interface RefusedRows {
  reason: string;
  rows: bigint;
  firstRecord: bigint;
}

/** The first and the last day on which a file's rows happened. */
export interface Days {
  first: string;
  last: string;
}

export const CONTENT_TABLES = [...DESTINATIONS, 'bank_lines'] as const;
type ContentTable = (typeof CONTENT_TABLES)[number];

const CONTENT = {
  piece: 'INTEGER',
  record_number: 'BIGINT',
  kind: 'VARCHAR',
  state: 'VARCHAR',
  fault: 'VARCHAR',
  currency: 'VARCHAR',
  amount_minor: 'BIGINT',
  day: 'DATE',
  settled_currency: 'VARCHAR',
  fee_minor: 'BIGINT',
};

const OF_ANY_TABLE = { ...CONTENT, posted_at: 'TIMESTAMP', booked_on: 'DATE' };

function contentOf(table: ContentTable, rows: Relation, zone: string): Relation {
  const kind: Sql =
    table === 'bank_lines' ? sql`if(amount_minor < 0, 'bank_debit', 'bank_credit')` : sql`coalesce(kind, ${table})`;
  return sql`
    SELECT piece, record_number, ${kind} AS kind, state, fault, nullif(currency, ${NO_CURRENCY}) AS currency, amount_minor,
      coalesce(booked_on, timezone(${zone}, timezone('UTC', posted_at))::DATE) AS day, settled_currency, fee_minor
    FROM ${withAllColumns(rows, OF_ANY_TABLE)}`;
}

/** The rows of any of the tables that parsing saves, in one shape. */
export const contentsOf = (tables: readonly [ContentTable, Relation][], zone: string): Relation =>
  unionAll([emptyRelation(CONTENT), ...tables.map(([table, rows]) => contentOf(table, rows, zone))]);

export const totalsOf = (session: Session, contents: Relation): Promise<FileTotal[]> =>
  session.all(sql`
    WITH readable AS (FROM ${contents} WHERE fault IS NULL)
    SELECT if(state IS NULL, kind, 'not_completed') AS kind, currency, count(*) AS rows, sum(amount_minor) AS "amountMinor"
    FROM readable GROUP BY ALL
    UNION ALL
    SELECT 'deducted_fee', settled_currency, count(*), sum(fee_minor)
    FROM readable WHERE fee_minor <> 0 AND state IS NULL AND kind <> 'fee' GROUP BY ALL
    ORDER BY ALL`);

export const refusalsOf = (session: Session, contents: Relation): Promise<RefusedRows[]> =>
  session.all(sql`
    SELECT fault AS reason, count(DISTINCT record_number) AS rows, min(record_number) AS "firstRecord"
    FROM ${contents} WHERE fault IS NOT NULL GROUP BY ALL ORDER BY "firstRecord", reason`);

/** For each file, by its `piece`, that has a dated row. */
export const daysOf = (session: Session, contents: Relation): Promise<(Days & { piece: number | null })[]> =>
  session.all(sql`
    SELECT piece::INTEGER AS piece, min(day)::VARCHAR AS first, max(day)::VARCHAR AS last
    FROM ${contents} WHERE fault IS NULL AND day IS NOT NULL GROUP BY ALL`);
