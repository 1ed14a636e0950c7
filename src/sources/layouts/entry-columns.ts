import { joinSql, type Sql, sql } from '../../core/sql.js';
import { type ColumnRef, preferringIntact } from '../../files/mapping/mapping.js';
import { tidyId } from '../../files/read/values/ids.js';
import { clueColumns } from './clues.js';
import { DELIVERED_KINDS, type Kind, type Layout, type Overrides } from './layout.js';
import { withoutPersonalText } from './order-references.js';
import { paymentNames, snapshotColumns } from './snapshots.js';
import { type Amount, NOTHING, type Values } from './values.js';

const isAmong = (kinds: readonly Kind[], kind: Kind): boolean => kinds.includes(kind);

/** The zone in which a midnight is printed moves it by less than half a day. */
const nearestDay = (midnight: Sql): Sql => sql`(${midnight} + INTERVAL 12 HOURS)::DATE`;

/** The SQL for each column of an entry of one kind. */
export function entryColumns(layout: Layout, kind: Kind, fields: Overrides, values: Values): Record<string, Sql> {
  const id = (source: ColumnRef | null | undefined): Sql => values.of(source, 'id');
  const text = (source: ColumnRef | null | undefined): Sql => values.of(source, 'text');
  const time = (source: ColumnRef | null | undefined): Sql => values.of(source, 'time');
  const name = (source: ColumnRef | null | undefined): Sql => values.derive(text(source), tidyId);
  const orderId = (source: ColumnRef | null | undefined): Sql => id(source && preferringIntact(source));
  const isCapture = isAmong(DELIVERED_KINDS.capture, kind);
  const isRefund = isAmong(DELIVERED_KINDS.refund, kind);
  const isUnsigned = kind !== 'capture' && (isCapture || isRefund);
  const order = layout.namesOwnOrders
    ? orderId(fields.order)
    : values.derive(orderId(fields.order), withoutPersonalText);
  const isKnownByOrder = kind === 'order' || fields.id === fields.order;
  const amount = amountOf(fields, values);
  const stem = fields.idStem?.map((part) => (part === fields.order && !layout.namesOwnOrders ? order : name(part)));
  const partOf = (source: ColumnRef | null | undefined, pattern: RegExp | undefined): Sql =>
    pattern
      ? values.derive(text(source), (whole) => sql`nullif(regexp_extract(${whole}, ${pattern.source}), '')`)
      : text(source);
  const word = (source: ColumnRef | null | undefined): Sql =>
    values.derive(text(source), (cell) => sql`lower(${cell})`);
  const payment = id(isRefund ? null : fields.payment);
  const payoutStatus = word(fields.payoutStatus);

  return {
    record_id: isKnownByOrder ? orderId(fields.id) : id(fields.id),
    id_stem: stem ? sql`concat_ws(':', ${joinSql(stem)})` : NOTHING,
    parent_id: isCapture ? order : id(isRefund ? fields.parent : null),
    order_ref: isCapture ? NOTHING : order,
    order_name: kind === 'order' ? paymentNames(fields, values) : name(fields.orderName),
    alias: id(fields.alias),
    payment_id: fields.paymentIn
      ? sql`coalesce(${partOf(fields.paymentIn, layout.paymentPattern)}, ${payment})`
      : payment,
    undoes: id(fields.undoes),
    currency: amount.currency,
    amount_minor: isUnsigned ? sql`abs(${amount.minor})` : amount.minor,
    precedence: sql`${2 * layout.precedence} + (${amount.isStandIn})::INTEGER`,
    posted_at: time(fields.postedAt),
    received_at: time(fields.receivedAt ?? fields.postedAt),
    state_at: time(fields.stateAt),
    account: text(fields.account),
    buyer_currency: fields.buyerCurrency
      ? values.of(fields.buyerCurrency, 'currency')
      : sql`CASE WHEN NOT (${amount.isStandIn}) THEN ${amount.currency} END`,
    buyer_minor: fields.buyerAmount ? sql`abs(${values.amount(fields.buyerAmount).minor})` : NOTHING,
    dispute_status: word(fields.disputeStatus),
    // The payout date of a pending row is only a forecast.
    batch: fields.payoutStatus ? sql`if(${payoutStatus} = 'pending', NULL, ${text(fields.batch)})` : text(fields.batch),
    payout_status: payoutStatus,
    reference: partOf(fields.reference, layout.referencePattern),
    due_on: fields.dueAt ? values.derive(time(fields.dueAt), nearestDay) : values.of(fields.dueOn, 'date'),
    ...snapshotColumns(layout, fields, values),
    ...movementColumns(fields, values),
    ...clueColumns(kind, fields, values),
  };
}

function feeOf(fields: Overrides, values: Values): Sql {
  const { isFilled, minor } = values.amount(fields.fee);
  return sql`CASE WHEN ${isFilled} THEN ${minor} ELSE 0 END`;
}

function amountOf(fields: Overrides, values: Values): Amount {
  const stated = values.amount(fields.amount);
  if (!fields.net || fields.gross) return stated;
  const net = values.amount(fields.net);
  const isNetAlone = sql`${net.isFilled} AND NOT ${stated.isFilled}`;
  return {
    ...stated,
    currency: sql`if(${isNetAlone}, ${net.currency}, ${stated.currency})`,
    minor: sql`if(${isNetAlone}, ${net.minor} + ${feeOf(fields, values)}, ${stated.minor})`,
  };
}

/** What a report does not state of gross, fee and net follows from the rest. */
function movementColumns(fields: Overrides, values: Values): Record<string, Sql> {
  const amount = amountOf(fields, values);
  const gross = values.amount(fields.gross);
  const net = values.amount(fields.net);
  const fee = feeOf(fields, values);
  const grossOfNet = sql`
    CASE WHEN ${amount.currency} = ${net.currency} THEN ${amount.minor} ELSE ${net.minor} + ${fee} END`;
  return {
    moves_money: sql`(${gross.isFilled} OR ${net.isFilled})`,
    settled_currency: fields.net ? net.currency : gross.currency,
    gross_minor: fields.gross || !fields.net ? gross.minor : grossOfNet,
    fee_minor: fee,
    net_minor: fields.net ? net.minor : sql`${gross.minor} - ${fee}`,
    balance_minor: values.amount(fields.balance).minor,
  };
}
