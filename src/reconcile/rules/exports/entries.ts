import { identifier, joinSql, type Relation, type Schema, Sql, sql } from '../../../core/sql.js';
import { isId, isRoundedId } from '../../../files/read/values/ids.js';
import { DELIVERED_KINDS } from '../../../sources/layouts/layout.js';
import { DELIVERY, FEEDS, type Feed, isAmount, isCurrency } from '../deliveries.js';

// An entry is what a row of a processor's export says. It delivers to a feed, or it is set aside.

/** What a delivery from an export has beyond a plain one. `Fields` in sources/layouts/layout.ts explains each. */
export const DETAILS: Schema = {
  processor: 'VARCHAR',
  report: 'VARCHAR',
  precedence: 'INTEGER',
  kind: 'VARCHAR',
  type: 'VARCHAR',
  state: 'VARCHAR',
  state_at: 'TIMESTAMP',
  alias: 'VARCHAR',
  order_ref: 'VARCHAR',
  order_name: 'VARCHAR',
  payment_id: 'VARCHAR',
  undoes: 'VARCHAR',
  gateway: 'VARCHAR',
  as_of: 'TIMESTAMP',
  stated_refunds_minor: 'BIGINT',
  outstanding_minor: 'BIGINT',
  buyer_currency: 'VARCHAR',
  buyer_minor: 'BIGINT',
};

/** The only details that the rules read if there are no exports, matches or choices. Each other one slows planning. */
export const BARE_DETAILS: Schema = { report: 'VARCHAR', kind: 'VARCHAR' };

export const DETAILED_DELIVERY: Schema = { ...DELIVERY, ...DETAILS };

export const IS_FROM_EXPORT = sql`report IS NOT NULL`;

/** What an entry did to the processor's balance. */
const MOVEMENT: Schema = {
  account: 'VARCHAR',
  batch: 'VARCHAR',
  payout_status: 'VARCHAR',
  dispute_status: 'VARCHAR',
  reference: 'VARCHAR',
  due_on: 'DATE',
  settled_currency: 'VARCHAR',
  gross_minor: 'BIGINT',
  fee_minor: 'BIGINT',
  net_minor: 'BIGINT',
  balance_minor: 'BIGINT',
};

/** What matching reads of an order or a payment. sources/hashed-text.ts makes the hashes. */
const CLUES: Schema = {
  hashed_email: 'VARCHAR',
  hashed_name: 'VARCHAR',
  hashed_text: 'VARCHAR',
  payment_method: 'VARCHAR',
};

/** What a shop says of an order's payment. `awaits_payment` is null if its file has no status. */
const CLAIMS: Schema = { awaits_payment: 'BOOLEAN', paid_at: 'TIMESTAMP' };

/** Only the journal reads an order's sales tax, so no step after parsing carries it. */
const TAX: Schema = { tax_minor: 'BIGINT' };

export const ENTRY: Schema = { ...DETAILED_DELIVERY, ...MOVEMENT, ...CLUES, ...CLAIMS, ...TAX };

/** The tables of a parsed export. */
export const DESTINATIONS = [...FEEDS, 'aside'] as const;
export type Destination = (typeof DESTINATIONS)[number];

export const columnsOf = (schema: Schema): Sql => joinSql(Object.keys(schema).map(identifier));

/** The details of a delivery that is from no export. It has only its kind. */
export const plainDetails = (feed: Feed, details = DETAILS): Sql =>
  joinSql(
    Object.entries(details).map(
      ([name, type]) => sql`${name === 'kind' ? feed : null}::${new Sql(type)} AS ${identifier(name)}`,
    ),
  );

export const isOneOf = (value: Sql, options: readonly string[]): Sql => sql`${value} IN (${joinSql(options)})`;

const deliversTo = (feed: Feed): Sql => isOneOf(sql`kind`, DELIVERED_KINDS[feed]);

const HAS_ROUNDED_ID = joinSql(
  ['record_id', 'parent_id', 'order_ref', 'payment_id'].map((column) => isRoundedId(identifier(column))),
  ' OR ',
);

/** A shop may give an order away, or edit it down to nothing. */
export const IS_ZERO_ORDER = sql`kind = 'order' AND amount_minor = 0`;

const HAS_VALID_AMOUNT = sql`(${isAmount(sql`amount_minor`)} OR ${IS_ZERO_ORDER})`;

/** A column that a file lacks is an untyped null until here. */
const typed = (entries: Relation): Relation => {
  const columns = Object.entries(ENTRY).filter(([name]) => name !== 'fault');
  const casts = columns.map(([name, type]) => sql`${identifier(name)}::${new Sql(type)} AS ${identifier(name)}`);
  return sql`SELECT ${joinSql(casts)}, moves_money, suffix, flagged_fields FROM ${entries}`;
};

/**
 * Each entry with its `fault` and its `destination`. Unlike a plain delivery it may lack a parent: the money is real,
 * and is reported as unmatched. A faulty row of any kind goes to a feed, by its sign, to be listed as an exception.
 */
export const routed = (entries: Relation): Relation => sql`
  WITH judged AS (
    SELECT *, ${joinSql(FEEDS.map(deliversTo), ' OR ')} AS is_delivery,
      CASE
        WHEN kind = 'unknown'                                           THEN 'unknown_kind'
        WHEN NOT is_delivery AND NOT moves_money                        THEN NULL
        WHEN ${isId(sql`record_id`, 'shop')} IS NOT TRUE                THEN 'invalid_id'
        WHEN is_delivery AND (${HAS_ROUNDED_ID})                       THEN 'invalid_id'
        WHEN ${isCurrency(sql`currency`)} IS NOT TRUE                   THEN 'invalid_currency'
        WHEN moves_money AND ${isCurrency(sql`settled_currency`)} IS NOT TRUE THEN 'invalid_currency'
        WHEN is_delivery AND ${HAS_VALID_AMOUNT} IS NOT TRUE            THEN 'invalid_amount'
        WHEN moves_money AND gross_minor + fee_minor + net_minor IS NULL THEN 'invalid_amount'
        WHEN posted_at IS NULL OR received_at IS NULL                   THEN 'invalid_timestamp'
      END AS fault
    FROM ${typed(entries)}
  )
  SELECT *,
    CASE
      ${joinSql(
        FEEDS.map((feed) => sql`WHEN ${deliversTo(feed)} THEN ${feed}`),
        ' ',
      )}
      WHEN fault IS NULL    THEN 'aside'
      WHEN amount_minor < 0 THEN 'refund'
      ELSE 'capture'
    END AS destination
  FROM judged`;
