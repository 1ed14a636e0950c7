import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { postingsOf } from '../../dist/close/stored.js';
import { sql } from '../../dist/core/sql.js';
import { withHome } from '../../dist/runs/with-home.js';
import { standingCloses } from '../../dist/store/closes.js';

export const filesIn = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name)).toString('latin1')]));

/** The postings of the home's closed months, or of one of them. */
export const postings = (path: string, month?: string) =>
  withHome({ home: path }, async (home) => {
    const closes = standingCloses(home.decisions, home.runs.get('latest').series);
    const rows = await postingsOf(
      home,
      closes.filter(({ subject }) => subject === (month ?? subject)),
    );
    const query = sql`SELECT * REPLACE (day::VARCHAR AS day, belongs_to::VARCHAR AS belongs_to) FROM ${rows}`;
    return home.tables.withSession((session) => session.all(query));
  });

/** The sum of the rows under each key, without those that come to nothing. */
export function sums(rows, keyOf = ({ role, party, currency }) => [role, party, currency].filter(Boolean).join(' ')) {
  const totals = new Map<string, number>();
  for (const row of rows) totals.set(keyOf(row), (totals.get(keyOf(row)) ?? 0) + Number(row.amount_minor));
  return Object.fromEntries([...totals].filter(([, total]) => total !== 0).sort());
}

const major = (minor: number) => (minor / 100).toFixed(2);

interface StripeRow {
  id: string;
  at: string;
  kind?: string;
  gross: number;
  fee?: number;
  order?: string;
  charge?: string;
  payout?: string;
  due?: string;
  /** What the customer paid or got back, such as `100.00,usd`. */
  facing?: string;
}

export const stripeCsv = (rows: StripeRow[]) =>
  [
    'balance_transaction_id,created_utc,reporting_category,source_id,charge_id,payment_metadata[order_id],currency,gross,fee,net,automatic_payout_id,automatic_payout_effective_at_utc,customer_facing_amount,customer_facing_currency',
    ...rows.map(({ id, at, kind = 'charge', gross, fee = 0, order = '', charge, payout = '', due, facing = ',' }) => {
      const source = [`txn_${kind}_${id}`, `${at} 12:00:00`, kind, id, charge ?? (kind === 'charge' ? id : ''), order];
      return [
        ...source,
        'eur',
        major(gross),
        major(fee),
        major(gross - fee),
        payout,
        due && `${due} 00:00:00`,
        facing,
      ].join();
    }),
    '',
  ].join('\n');

interface ShopOrder {
  name: string;
  at: string;
  total: number;
  tax?: number;
  currency?: string;
  refunded?: number;
  cancelled?: string;
}

export const ordersCsv = (orders: ShopOrder[]) =>
  [
    'Name,Financial Status,Currency,Total,Taxes,Created at,Cancelled at,Lineitem quantity,Lineitem name,Refunded Amount,Id',
    ...orders.map(({ name, at, total, tax = 0, currency = 'EUR', refunded = 0, cancelled }) => {
      const times = [`${at} 11:30:00 +0000`, cancelled && `${cancelled} 11:30:00 +0000`];
      return [
        `#${name}`,
        'paid',
        currency,
        major(total),
        major(tax),
        ...times,
        1,
        'Mug',
        major(refunded),
        `600${name}`,
      ].join();
    }),
    '',
  ].join('\n');
