import { scratchFolder } from './scratch.js';

const TIMES = '2026-01-05T10:00:00Z,2026-01-05T11:00:00Z';

export const ordersCsv = (...rows: string[]) =>
  `order_id,currency,amount_minor,posted_at,received_at\n${rows.map((row) => `${row},${TIMES}\n`).join('')}`;

export const capturesCsv = (...rows: string[]) =>
  `capture_id,order_id,currency,amount_minor,posted_at,received_at\n${rows.map((row) => `${row},${TIMES}\n`).join('')}`;

/** A folder with two orders, one of them paid. */
export const shopFolder = (files: Record<string, string> = {}) =>
  scratchFolder({
    'orders.csv': ordersCsv('o1,USD,1250', 'o2,JPY,900'),
    'captures.csv': capturesCsv('c1,o1,USD,1250'),
    ...files,
  });

export const RECONCILE = [
  'reconcile',
  '--orders',
  'orders.csv',
  '--captures',
  'captures.csv',
  '--cutoff',
  '2026-02-01',
];
