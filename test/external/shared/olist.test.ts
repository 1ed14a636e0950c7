import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runOn, shopifyOrders } from '../../exports/support.js';

// A sample of real orders from Olist, a Brazilian marketplace. Its licence keeps it out of this project and out of
// ../shared, whose real-files/SOURCES.md says where it is. OLIST names the folder that holds its three files.
const FOLDER = process.env.OLIST;
if (!FOLDER) console.warn('OLIST is not set, so matching is not tried on real orders.');

/** No cell of these files holds a comma. */
function rowsOf(table: string) {
  const text = readFileSync(join(FOLDER ?? '', `olist_${table}_dataset.csv`), 'utf8');
  const [header, ...rows] = text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(header.map((column, index) => [column, row[index]])));
}

function centavos(text: string) {
  const [whole, cents = ''] = text.split('.');
  return BigInt(whole + cents.padEnd(2, '0'));
}

const reais = (minor: bigint) => `${minor / 100n}.${String(minor % 100n).padStart(2, '0')}`;

test.runIf(FOLDER)(
  'with their orders hidden, 83% of real payments are linked, and at most 1 in 1,000 wrongly',
  async () => {
    const totals = new Map<string, bigint>();
    for (const { order_id, price, freight_value } of rowsOf('order_items')) {
      totals.set(order_id, (totals.get(order_id) ?? 0n) + centavos(price) + centavos(freight_value));
    }
    const orders = new Map(rowsOf('orders').map((order) => [order.order_id, order]));
    const payments = rowsOf('order_payments');
    const { run } = await runOn({
      'orders.csv': shopifyOrders(
        ...[...totals].map(
          ([id, total]) => `${id},${id},${orders.get(id).order_purchase_timestamp} +0000,paid,BRL,${reais(total)},0`,
        ),
      ),
      'payments.csv': [
        'balance_transaction_id,created_utc,reporting_category,source_id,currency,gross,fee,net',
        // A payment has no time of its own, so it takes that of its order's approval.
        ...payments.map(
          ({ order_id, payment_value: value }, index) =>
            `txn_${index},${orders.get(order_id).order_approved_at},charge,${index},brl,${value},0,${value}`,
        ),
        '',
      ].join('\n'),
    });

    const matches = await run.table('matches');
    const wrong = matches.filter(({ payment_id, order_id }) => payments[Number(payment_id)].order_id !== order_id);
    console.info(`${matches.length} of ${payments.length} payments are linked, ${wrong.length} wrongly.`);
    expect(matches.length / payments.length).toBeGreaterThanOrEqual(0.83);
    expect(wrong.length * 1000).toBeLessThanOrEqual(matches.length);
  },
);
