import type { ExceptionRow, LedgerRow, OrderRow } from '../rows.js';
import type { Feed } from '../rules/deliveries.js';
import { ruleOf } from './wording.js';

export interface Fate {
  /** `unmatched` money is in the ledger but belongs to no order. What is `set_aside` needs nobody's attention. */
  outcome: 'counted' | 'duplicate' | 'superseded' | 'unmatched' | 'left_out' | 'set_aside';
  /** The status or the reason, as the tables spell it. */
  label: string;
  /** The rule in words. */
  rule: string;
}

export interface Delivery extends Omit<ExceptionRow, 'deliveries' | 'reason'> {
  /** The feed's name, or what an export's row is, such as `refund_reversal`. */
  kind: string;
  /** Why an export's row does not count, such as `pending`. */
  state: string | null;
}

export interface Judged extends Delivery {
  is_eligible: boolean;
  /** For an eligible one: a person chose another version of its record. */
  is_overruled: boolean;
  precedence: number | null;
}

/** The stored rows that account for a family's deliveries. */
export interface Accounts {
  orders: OrderRow[];
  ledger: LedgerRow[];
  exceptions: ExceptionRow[];
  /** The records that do not count, with the reason. */
  leftOut: { source: Feed; record_id: string; left_out: string }[];
}

export const fate = (outcome: Fate['outcome'], label: string): Fate => ({ outcome, label, rule: ruleOf(label) });

const PAYLOAD = ['source', 'record_id', 'parent_id', 'currency', 'amount_minor', 'posted_at'] as const;

const agree = (one: object, other: object, fields: readonly string[]): boolean =>
  fields.every((field) => Reflect.get(one, field) === Reflect.get(other, field));

const isOfRecord = (one: object, other: object): boolean => agree(one, other, ['source', 'record_id']);

/** Finds the stored row that accounts for a delivery. `all` is in the order received. */
export function fateOf(delivery: Judged, all: readonly Judged[], accounts: Accounts): Fate {
  const { ledger, exceptions, leftOut } = accounts;
  if (!delivery.is_eligible) {
    const refusal = exceptions.find((row) => agree(row, delivery, [...PAYLOAD, 'received_at']));
    return fate('left_out', refusal?.reason ?? 'not_eligible');
  }
  const record = ledger.find((row) => isOfRecord(row, delivery));
  if (!record) {
    const reason = leftOut.find((row) => isOfRecord(row, delivery))?.left_out ?? 'not_eligible';
    if (reason === 'explained' && isExceeded(delivery, accounts)) return fate('set_aside', 'exceeded');
    const isException = exceptions.some((row) => isOfRecord(row, delivery) && row.reason === reason);
    return fate(isException ? 'left_out' : 'set_aside', reason);
  }

  if (delivery.is_overruled) return fate('superseded', 'not_chosen');
  const counted = closestTo(record, all);
  if (delivery === counted) {
    return fate(['attributed', 'active_order'].includes(record.status) ? 'counted' : 'unmatched', record.status);
  }
  if (counted && agree(counted, delivery, [...PAYLOAD, 'state'])) return fate('duplicate', 'duplicate');
  return fate('superseded', delivery.kind === 'order' && delivery.precedence !== null ? 'restated' : 'superseded');
}

/** Whether more was refunded on an order than this row of its shop states. */
const isExceeded = ({ kind, record_id, amount_minor }: Delivery, { orders }: Accounts): boolean =>
  kind === 'order_refund_check' &&
  orders.some((order) => record_id === `${order.order_id}:refunded` && order.refunded_minor > (amount_minor ?? 0n));

/** The delivery that a ledger row stands for. A plain record's are all alike, so it is the first. */
function closestTo(record: LedgerRow, all: readonly Judged[]): Judged | undefined {
  // The weights rank the differences: a state that does not count, then the time received, then the amount.
  const unlikeness = (delivery: Judged): number =>
    Number(delivery.state !== null) * 4 +
    Number(delivery.received_at !== record.received_at) * 2 +
    Number(delivery.amount_minor !== record.amount_minor);
  const own = all.filter((delivery) => delivery.is_eligible && !delivery.is_overruled && isOfRecord(delivery, record));
  return own.toSorted((a, b) => unlikeness(a) - unlikeness(b) || (a.precedence ?? 0) - (b.precedence ?? 0))[0];
}
