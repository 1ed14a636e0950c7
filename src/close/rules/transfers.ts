// A transfer moves an amount from one account to another. Every rule gives transfers, so every entry balances.
import type { PostingEvent, Role } from '../../books/postings.js';
import { type Relation, type Sql, type SqlValue, sql } from '../../core/sql.js';

/** An account: a role, with its party if it has one. */
type Account = Role | Sql | [role: Role | Sql, party: Sql];

interface Transfer {
  event: PostingEvent | Sql;
  debit: Account;
  credit: Account;
  /** A negative amount swaps the sides. */
  amount: Sql;
  /** These default to the columns `day`, `record` and `currency`. */
  day?: Sql;
  record?: Sql;
  currency?: Sql;
  order?: Sql;
  /** The id of the break that money in `unmatched` waits under. */
  breakId?: Sql;
  /** Set if the rows have no `file_position` and `record_number`. */
  hasNoRow?: boolean;
}

function accountOf(account: Account): Sql {
  const [role, party]: SqlValue[] = Array.isArray(account) ? account : [account, null];
  return sql`{role: ${role ?? null}::VARCHAR, party: ${party ?? null}::VARCHAR}`;
}

/** One transfer for each of the rows. */
export function transfers(rows: Relation, transfer: Transfer): Relation {
  const { event, amount, day = sql`day`, record = sql`record`, currency = sql`currency`, hasNoRow } = transfer;
  return sql`
    SELECT ${day}::DATE AS day, ${event}::VARCHAR AS event, ${record}::VARCHAR AS record, ${currency}::VARCHAR AS currency,
      (${amount})::BIGINT AS amount_minor, ${accountOf(transfer.debit)} AS debit, ${accountOf(transfer.credit)} AS credit,
      ${transfer.order ?? null}::VARCHAR AS order_id, ${transfer.breakId ?? null}::VARCHAR AS break_id,
      ${hasNoRow ? null : sql`file_position`}::INTEGER AS file_position,
      ${hasNoRow ? null : sql`record_number`}::BIGINT AS record_number
    FROM ${rows} AS source_row WHERE (${amount}) <> 0`;
}

/** The two lines of each transfer. Lines of one entry and account are summed, and those that cancel out are dropped. */
export const linesOf = (moved: Relation): Relation => sql`
  WITH side AS (
    SELECT * EXCLUDE (debit, credit, amount_minor), unnest([debit, credit]) AS account,
      unnest([amount_minor, -amount_minor]) AS amount_minor
    FROM ${moved}
  )
  SELECT day, event, record, account.role AS role, account.party AS party, currency, order_id, break_id,
    sum(amount_minor)::BIGINT AS amount_minor,
    min(file_position) AS file_position, arg_min(record_number, (file_position, record_number)) AS record_number
  FROM side GROUP BY ALL HAVING sum(side.amount_minor) <> 0`;

export const date = (day: string): Sql => sql`${day}::DATE`;
