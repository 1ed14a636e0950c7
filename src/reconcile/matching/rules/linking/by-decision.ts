import { sumOf } from '../../../../core/sums.js';
import { type Desk, dueOn } from '../desk.js';
import type { MatchDecisions, Order, Payment, Share } from '../model.js';

type Named = MatchDecisions['links'][number]['orders'];

const least = (one: bigint, other: bigint): bigint => (one < other ? one : other);

/** Nothing, if an order is not in the files or has another currency, or if the amounts exceed the payment. */
function sharesOf(payment: Payment, named: Named, orders: ReadonlyMap<string, Order>): Share[] | undefined {
  let rest = payment.amount - sumOf(named.map(({ amount }) => BigInt(amount ?? 0)));
  const last = named.findLast(({ amount }) => amount === undefined);
  const shares: Share[] = [];
  for (const each of named) {
    const order = orders.get(each.order);
    if (order?.currency !== payment.currency || rest < 0n) return undefined;
    const open = each === last ? rest : least(rest, dueOn(order, payment));
    const amount = each.amount === undefined ? open : BigInt(each.amount);
    if (amount <= 0n) continue;
    if (each.amount === undefined) rest -= amount;
    shares.push({ order, amount });
  }
  return shares;
}

/** Links what a person has linked. Where the files no longer allow that, no rule may link the payment either. */
export function linkByDecision(desk: Desk, { links }: MatchDecisions): void {
  if (links.length === 0) return;
  const decided = new Map(links.map(({ payment, orders }) => [payment, orders]));
  const orders = new Map(desk.orders.map((order) => [order.id, order]));
  for (const payment of desk.unlinked()) {
    const named = decided.get(payment.id);
    if (!named) continue;
    const shares = sharesOf(payment, named, orders);
    if (shares) desk.link(payment, shares, 'decision', ['a person linked them']);
    else desk.putAside(payment);
  }
}
