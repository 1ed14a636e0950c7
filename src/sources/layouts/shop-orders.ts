import type { ColumnRef } from '../../files/mapping/mapping.js';
import type { KindRule, Layout, Money, Overrides, When } from './layout.js';

/** A shop's list of orders, with a status for each. Its tests may use the cell `type`, which is that status. */
export interface OrderList {
  id: ColumnRef;
  postedAt: ColumnRef;
  total: Money;
  refunded?: Money | undefined;
  cancelledAt?: ColumnRef | undefined;
  /** Later times that a row may show, such as when it was paid. */
  laterTimes: ColumnRef[];
  /** Each holds for a row if any of its tests does. */
  isCancelled: When[];
  isAbandoned: When[];
  fields: Layout['fields'];
}

/** The cell that `orderRules` needs among the layout's, beside `type`. */
export const totalCell = ({ plus = [], minus = [] }: Money): { total: ColumnRef } => ({
  total: { first: [...plus, ...minus] },
});

/** The fields and rules that make orders of a shop's rows. A row without a total is a further item of the one above. */
export function orderRules(list: OrderList): Pick<Layout, 'fields' | 'kinds' | 'also' | 'snapshotTimes'> {
  const { id, postedAt, total, refunded, cancelledAt } = list;
  const aboutTheOrder: Overrides = { alias: null, paymentNames: null, order: id };
  const further = (kind: KindRule['kind'], suffix: string, when: When, fields: Overrides = {}) => ({
    kind,
    suffix,
    when,
    fields: { ...aboutTheOrder, ...fields },
  });
  const undated: When = cancelledAt ? { cancelledAt: [''] } : {};
  return {
    snapshotTimes: [postedAt, ...list.laterTimes, ...(cancelledAt ? [cancelledAt] : [])],
    fields: {
      ...list.fields,
      id,
      alias: id,
      postedAt,
      amount: [total],
      ...(refunded && { statedRefunds: [refunded] }),
    },
    kinds: [
      { kind: 'line_item', when: { total: [''] }, fields: { id: null, idStem: [id], alias: null, order: id } },
      { kind: 'order', when: {} },
    ],
    also: [
      ...(refunded ? [further('order_refund_check', ':refunded', { kind: ['order'] }, { amount: [refunded] })] : []),
      ...(cancelledAt ? [further('cancellation', ':cancelled', { cancelledAt: /.+/ }, { postedAt: cancelledAt })] : []),
      ...list.isCancelled.map((when) => further('cancelled_status', ':cancelled-status', { ...when, ...undated })),
      ...list.isAbandoned.map((when) => further('void', ':voided', { ...when, ...undated })),
    ],
  };
}
