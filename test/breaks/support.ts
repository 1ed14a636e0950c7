import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { acceptBreaks, listBreaks, reconcile } from '../../dist/index.js';
import { mapFeeds, toJsonl } from '../reconcile/deliveries.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

export const day = (number: number, hour = 0) =>
  new Date(Date.UTC(2026, 0, number, hour)).toISOString().replace('.000', '');

const row = (ids: object, amount: number, on: number, rest: object) => ({
  ...ids,
  ...{ currency: 'USD', amount_minor: BigInt(amount), posted_at: day(on, 12), received_at: day(on, 12) },
  ...rest,
});

export const order = (order_id, amount, on = 1, rest = {}) => row({ order_id }, amount, on, rest);
export const capture = (capture_id, order_id, amount, on = 1, rest = {}) =>
  row({ capture_id, order_id }, amount, on, rest);
export const refund = (refund_id, capture_id, amount, on = 1, rest = {}) =>
  row({ refund_id, capture_id }, amount, on, rest);

export const EVERYTHING = {
  standing: ['open', 'waiting', 'not_due', 'carried_in', 'young', 'small', 'accepted'],
  change: ['new', 'persisting', 'resolved', 'gone'],
  sort: 'id',
  estimate: false,
} as const;

/** A shop with enough quiet history that each run builds on the last. A file's name starts with its feed. */
export function openShop(first = {}) {
  const cwd = scratchFolder();
  const home = join(cwd, 'home');
  const files = new Map();
  const shop = {
    cwd,
    home,
    put(named) {
      for (const [name, rows] of Object.entries(named)) {
        files.set(name, rows ?? []);
        if (rows) writeFiles(cwd, { [name]: toJsonl(rows) });
        else rmSync(join(cwd, name), { force: true });
      }
    },
    deliveries: () => mapFeeds((feed) => [...files].flatMap(([name, rows]) => (name.startsWith(feed) ? rows : []))),
    files: () => new Map(files),
    run: (cutoff, options = {}) =>
      reconcile({
        ...mapFeeds((feed) => feed),
        ...{ cwd, home, cutoff: typeof cutoff === 'number' ? day(cutoff) : cutoff },
        ...options,
      }),
    list: (options = {}) => listBreaks({ home, ...options }),
    accept: (ids, options = {}) => acceptBreaks(ids, { home, reason: 'known', by: 'finance', ...options }),
    /** Some fields of every break, a line for each. */
    async lines(fields, options = {}) {
      const { breaks } = await shop.list({ ...EVERYTHING, ...options });
      return breaks.map((each) => ['id', ...fields].map((field) => each[field] ?? '-').join(' '));
    },
  };
  const numbers = Array.from({ length: 80 }, (_, index) => index);
  shop.put({
    'orders/quiet': numbers.map((n) => order(`quiet${n}`, 5, 0)),
    'captures/quiet': numbers.map((n) => capture(`quiet${n}`, `quiet${n}`, 5, 0)),
    'refunds/quiet': [refund('quiet0', 'quiet0', 5, 0)],
    ...first,
  });
  return shop;
}
