import { join } from 'node:path';
import { listBreaks } from '../../dist/index.js';
import { runIn } from '../exports/support.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const csv = (header: string, rows: unknown[][]) =>
  `${[header, ...rows.map((row) => row.map((cell) => `"${cell ?? ''}"`).join(','))].join('\n')}\n`;

/** Times are `DD HH:MM:SS` in January 2026, in UTC. */
export interface Order {
  name: string;
  total: string;
  at: string;
  who?: string;
  method?: string;
  currency?: string;
  cancelled?: string;
}

export interface Charge {
  id: string;
  amount: string;
  at: string;
  who?: string;
  text?: string;
  order?: string;
  kind?: string;
  /** The charge that a refund or a dispute is about. */
  of?: string;
}

export interface Transfer {
  id: string;
  amount: string;
  day: string;
  who?: string;
  text?: string;
}

const emailOf = (who?: string) => who && `${who.replaceAll(' ', '.')}@example.com`;

/** An order's id is its digits with `70` in front. */
export const idOf = (name: string) => `70${name.replace(/\D/g, '')}`;

export const ordersFile = (orders: Order[]) =>
  csv(
    'Name,Id,Email,Billing Name,Financial Status,Currency,Total,Created at,Cancelled at,Payment Method',
    orders.map(({ name, total, at, who, method = 'Stripe', currency = 'EUR', cancelled }) => [
      ...[name, idOf(name), emailOf(who), who, 'paid', currency, total],
      ...[`2026-01-${at} +0000`, cancelled && `2026-01-${cancelled} +0000`, method],
    ]),
  );

export const stripeFile = (charges: Charge[]) =>
  csv(
    'balance_transaction_id,created_utc,reporting_category,source_id,charge_id,payment_metadata[order_id],' +
      'description,customer_email,customer_name,currency,gross,fee,net',
    charges.map(({ id, amount, at, who, text, order, kind = 'charge', of = id }) => [
      ...[`txn_${id}`, `2026-01-${at}`, kind, id, of, order],
      ...[text, emailOf(who), who, 'eur', amount, 0, amount],
    ]),
  );

export const bankFile = (transfers: Transfer[]) =>
  csv(
    'Id,Buchungstag,Auftraggeber,Verwendungszweck,Betrag,Währung',
    transfers.map(({ id, amount, day, who, text }) => [id, `2026-01-${day}`, who, text, amount, 'EUR']),
  );

/** Closes January on some downloads. The file `bank.csv` is a statement. */
export async function matched(files: Record<string, string>, cwd = scratchFolder()) {
  writeFiles(cwd, files);
  const home = join(cwd, 'home');
  const input = Object.keys(files).filter((name) => name !== 'bank.csv');
  const tables = await runIn(cwd, { home, input, bank: files['bank.csv'] && 'bank.csv', cutoff: '2026-02-01' });
  const { breaks } = await listBreaks({ home, run: tables.run.id, estimate: false, sort: 'id' });
  return { ...tables, cwd, home, breaks, matches: await tables.run.table('matches') };
}
