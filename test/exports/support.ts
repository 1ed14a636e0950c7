import { join } from 'node:path';
import { reconcile } from '../../dist/index.js';
import { scratchFolder } from '../support/scratch.js';

type Options = Partial<Parameters<typeof reconcile>[0]>;
type Row = Record<string, string | number | boolean | undefined>;

/** Reconciles in a folder, and gives the run with all its tables. Amounts are numbers, to keep expectations short. */
export async function runIn(cwd: string, options: Options) {
  const home = options.home ?? join(scratchFolder(), 'home');
  const run = await reconcile({ cwd, home, engine: 'direct', cutoff: '2030-01-01', ...options });
  const table = async (name: Parameters<typeof run.table>[0]) => {
    const rows = name in run.counts ? await run.table(name) : [];
    const plain = (value: unknown) => (typeof value === 'bigint' ? Number(value) : value);
    return rows.map((row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, plain(value)])) as Row);
  };
  return {
    run,
    orders: await table('orders'),
    ledger: await table('ledger'),
    exceptions: await table('exceptions'),
    accounting: await table('accounting'),
    setAside: await table('set_aside'),
    settlement: await table('settlement'),
    deposits: await table('deposits'),
  };
}

/** Reconciles files as downloads. One whose name starts with `bank` is a statement. */
export function runOn(files: Record<string, string>, options: Options = {}) {
  const names = Object.keys(files);
  const bank = names.filter((name) => name.startsWith('bank'));
  const input = names.filter((name) => !bank.includes(name));
  return runIn(scratchFolder(files), { input, bank: bank.length > 0 ? bank : undefined, ...options });
}

/** Some columns of each row, as one line of text. */
export const lines = (rows: Row[], ...columns: string[]) =>
  rows.map((row) => columns.map((column) => row[column] ?? '-').join(' '));

export const balances = ({ orders }: { orders: Row[] }) =>
  lines(orders, 'order_id', 'captured_minor', 'refunded_minor', 'status');

export const reasons = (rows: Row[]) => lines(rows, 'record_id', 'reason');

const csv =
  (header: string) =>
  (...rows: string[]) =>
    `${[header, ...rows].join('\n')}\n`;

/** Orders in daybook's own layout, from `id amount` in euros. */
export const orders = (...rows: string[]) =>
  csv('order_id,currency,amount_minor,posted_at,received_at')(
    ...rows.map((row) => `${row.replace(' ', ',EUR,')},2026-01-01T00:00:00Z,2026-01-01T00:00:00Z`),
  );

export const itemized = csv(
  'balance_transaction_id,created_utc,reporting_category,source_id,charge_id,payment_metadata[order_id],' +
    'currency,gross,fee,net,automatic_payout_id,automatic_payout_effective_at_utc',
);
export const allTransactions = csv('id,Created (UTC),Type,Source,order_id (metadata),Currency,Amount,Fee,Net,Transfer');
export const payments = csv(
  'id,Created date (UTC),Status,Captured,order_id (metadata),Currency,Amount,Amount Refunded,Refunded date (UTC)',
);
export const adyenSettlement = csv(
  'Creation Date,TimeZone,Type,Psp Reference,Modification Reference,Merchant Reference,Gross Currency,' +
    'Gross Debit (GC),Gross Credit (GC),Net Currency,Net Debit (NC),Net Credit (NC),Commission (NC),Batch Number',
);
export const adyenAccounting = csv(
  'Booking Date,TimeZone,Record Type,Psp Reference,Modification Psp Reference,Merchant Reference,' +
    'Payment Currency,Captured (PC)',
);
export const paypal = csv(
  'Date,Time,TimeZone,Type,Status,Currency,Gross,Fee,Transaction ID,Reference Txn ID,Invoice Number',
);
export const shopifyOrders = csv('Name,Id,Created at,Financial Status,Currency,Total,Refunded Amount');
export const shopifyTransactions = csv('Order,Name,Kind,Gateway,Created At,Status,Amount,Currency');
export const shopifyPayments = csv(
  'Transaction Date,Type,Order,Payout Status,Payout Date,Payout ID,Amount,Fee,Net,Currency',
);
export const bank = csv('Date,Description,Amount,Currency');

const seconds = (time: string) => Date.parse(time) / 1000;

export const charge = (id: string, order: string, amount: number, rest = {}) => ({
  ...{ id, object: 'charge', amount, amount_captured: amount, captured: true, status: 'succeeded', currency: 'eur' },
  ...{ created: seconds('2026-01-02T00:00Z'), metadata: { order_id: order }, ...rest },
});

export const refund = (id: string, chargeId: string | null, amount: number, rest = {}) => ({
  ...{ id, object: 'refund', amount, charge: chargeId, status: 'succeeded', currency: 'eur' },
  ...{ created: seconds('2026-01-03T00:00Z'), ...rest },
});

export const event = (type: string, time: string, object: object) => ({
  ...{ id: 'evt_1', object: 'event', type, created: seconds(time), livemode: true },
  data: { object },
});

export const jsonLines = (...objects: object[]) => objects.map((object) => `${JSON.stringify(object)}\n`).join('');
