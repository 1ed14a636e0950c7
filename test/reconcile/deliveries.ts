import fc from 'fast-check';

export const TIMES = [
  '2026-01-01T00:00:00Z',
  '2026-01-02T00:00:00Z',
  '2026-01-02T23:59:59.999999Z',
  '2026-01-03T00:00:00Z',
  '2026-01-03T00:00:00.000001Z',
  '2026-01-04T00:00:00Z',
];

const mostly = (usual, rare, weight = 20) =>
  fc.oneof({ arbitrary: fc.constantFrom(...usual), weight }, { arbitrary: fc.constantFrom(...rare), weight: 1 });

// The feeds draw on one small pool of ids, so that ids collide within a feed and across feeds.
const id = mostly([...'abcdefghijkl'], [null, 'not=an=id']);
const fields = {
  currency: mostly(['USD', 'USD', 'USD', 'USD', 'USD', 'EUR'], [null, 'US$']),
  amount_minor: mostly([1n, 2n, 3n, 10n ** 12n], [null, 0n, -1n, 10n ** 12n + 1n]),
  posted_at: mostly(TIMES.slice(0, 2), [null, ...TIMES], 4),
  received_at: mostly(TIMES.slice(0, 3), [null, ...TIMES], 4),
};

export const DELIVERY = {
  orders: fc.record({ order_id: id, ...fields }, { noNullPrototype: true }),
  captures: fc.record({ capture_id: id, order_id: id, ...fields }, { noNullPrototype: true }),
  refunds: fc.record({ refund_id: id, capture_id: id, ...fields }, { noNullPrototype: true }),
};

export const FEEDS = Object.keys(DELIVERY);

export const mapFeeds = (of) => Object.fromEntries(FEEDS.map((feed) => [feed, of(feed)]));

export const feeds = fc.record(mapFeeds((feed) => fc.array(DELIVERY[feed], { maxLength: 14, size: 'max' })));

export function toJsonl(rows) {
  const json = (value) => (typeof value === 'bigint' ? String(value) : JSON.stringify(value));
  const members = (row) => Object.entries(row).map(([key, value]) => `"${key}":${json(value)}`);
  return rows.map((row) => `{${members(row)}}\n`).join('');
}

export const toCsv = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join()}\n`).join('');

export async function coreTables(result) {
  return {
    orders: await result.table('orders'),
    ledger: await result.table('ledger'),
    exceptions: await result.table('exceptions'),
    accounting: await result.table('accounting'),
  };
}
