import { DAY, during, MONTHS } from '../calendar.mjs';

/** By payment method, how many orders of each month meet each fate, for every 3,000 orders. */
const SCENARIOS = {
  card: {
    ...{ double_charge: 3, charged_short: 2, marked_paid_never_charged: 2, cancelled_not_refunded: 2 },
    ...{ refund_never_sent: 2, refund_sent_twice: 2, failed_refund: 1, dispute_lost: 2 },
    ...{ abandoned: 12, cancelled_refunded: 6, dispute_won: 1, charged_in_two_parts: 2 },
  },
  transfer: {
    ...{ transfer_never_paid: 3, transfer_short: 3, transfer_paid_twice: 1 },
    ...{ cancelled_unpaid: 6, two_instalments: 3, one_transfer_several_orders: 3 },
  },
  cod: { cod_not_remitted: 1 },
};

/** Takes an order out of the pool for good. */
function draw(luck, pool) {
  const place = luck.between(0, pool.length - 1);
  const order = pool[place];
  pool[place] = pool.at(-1);
  pool.pop();
  return order;
}

/** Gives orders of each month's first days a fate, so that it has played out before any file ends. */
export function plantScenarios({ luck, profile, orders }, count) {
  for (const { start } of Object.values(MONTHS)) {
    const early = during(orders, { start, end: start + 11 * DAY }).filter((order) => !order.isOneOfTwins);
    const pool = early.filter((order) => !order.isInSale);
    const plant = (method, scenario) => Object.assign(draw(luck, pool), { method, scenario });

    for (const method of Object.keys(profile.methods)) {
      for (const [scenario, rate] of Object.entries(SCENARIOS[method] ?? {})) {
        for (let left = Math.max(1, Math.floor((rate * count) / 3000)); left > 0; left--) {
          const order = plant(method, scenario);
          if (scenario !== 'one_transfer_several_orders') continue;
          order.paidWith = Array.from({ length: luck.between(1, 2) }, () => plant(method, 'paid_with_another'));
          for (const other of order.paidWith) other.customer = order.customer;
        }
      }
    }

    // A checkout under load is where customers click twice.
    const inSale = early.filter((order) => order.isInSale && order.method === 'card');
    for (let left = Math.ceil(inSale.length / 400); left > 0; left--) draw(luck, inSale).scenario = 'double_charge';
  }
}
