import { serve } from './server.mjs';

const PAGING = ['limit', 'starting_after', 'created[gte]'];
const PARAMETERS = {
  '/v1/balance_transactions': [...PAGING, 'payout', 'source', 'expand[0]'],
  '/v1/payouts': PAGING,
  '/v1/disputes': PAGING,
};
const PERMISSIONS = {
  '/v1/balance_transactions': 'rak_balance_read',
  '/v1/payouts': 'rak_payout_read',
  '/v1/disputes': 'rak_dispute_read',
};

const refusal = (status, message) => ({ status, json: { error: { type: 'invalid_request_error', message } } });

/**
 * Stripe's three lists. A transaction holds the id of its `source`, which is among `objects`. Its `payout` is hidden, as
 * at Stripe, and with `visibleAt` it appears late.
 */
export function fakeStripe() {
  const fake = {
    key: 'rk_live_not_a_real_key',
    now: 0,
    indent: 2,
    mostPerPage: 100,
    denied: [],
    transactions: new Map(),
    objects: new Map(),
    answer({ url, headers }) {
      const { pathname: path, searchParams: query } = url;
      if (headers.authorization !== `Bearer ${fake.key}`) return refusal(401, 'Invalid API Key provided.');
      if (!PARAMETERS[path]) return refusal(404, 'Unrecognized request URL.');
      if (fake.denied.includes(path))
        return refusal(403, `Having the '${PERMISSIONS[path]}' permission would allow this.`);
      const unknown = [...query.keys()].find((name) => !PARAMETERS[path].includes(name));
      if (unknown) return refusal(400, `Received unknown parameter: ${unknown}`);
      if (!headers['stripe-version'] || Number(query.get('limit')) > 100) return refusal(400, 'Invalid request.');
      const payout = fake.objects.get(query.get('payout'));
      if (payout && !payout.automatic) return refusal(400, 'Only automatic payouts can be filtered on.');
      return page(path, query);
    },
  };

  function itemsOf(path, query) {
    if (path !== '/v1/balance_transactions') {
      return [...fake.objects.values()].filter(({ object }) => path === `/v1/${object}s`);
    }
    const fits = (row, name) => !query.has(name) || row[name] === query.get(name);
    const isExpanded = query.get('expand[0]') === 'data.source';
    return [...fake.transactions.values()]
      .filter((row) => (row.visibleAt ?? 0) <= fake.now && fits(row, 'payout') && fits(row, 'source'))
      .map(({ payout, visibleAt, ...row }) => ({
        ...row,
        source: (isExpanded && fake.objects.get(row.source)) || row.source,
      }));
  }

  function page(path, query) {
    const items = itemsOf(path, query)
      .filter(({ created }) => created >= Number(query.get('created[gte]')) && created * 1000 <= fake.now)
      .sort((one, other) => other.created - one.created || (one.id < other.id ? 1 : -1));
    const start = items.findIndex(({ id }) => id === query.get('starting_after')) + 1;
    if (start === 0 && query.has('starting_after')) return refusal(400, 'No such object.');
    const end = start + Math.min(Number(query.get('limit') ?? 10), fake.mostPerPage);
    return { json: { object: 'list', data: items.slice(start, end), has_more: end < items.length, url: path } };
  }

  return serve(fake);
}
