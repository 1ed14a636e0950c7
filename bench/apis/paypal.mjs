import { isoTime, serve, tokenDesk } from './server.mjs';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const PARAMETERS = ['start_date', 'end_date', 'fields', 'balance_affecting_records_only', 'page_size', 'page'];
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

const refusal = (status, name, message) => ({ status, json: { name, message, debug_id: '0', details: [] } });
const invalid = refusal(400, 'INVALID_REQUEST', 'Request is not well-formed.');

/** PayPal's tokens and its transaction search, which is `lag` behind the clock. */
export function fakePayPal() {
  const fake = {
    clientId: 'paypal-client',
    clientSecret: 'paypal-not-a-real-secret',
    now: 0,
    lag: 3 * HOUR,
    tokenUses: Infinity,
    maySearch: true,
    mostPerPage: 500,
    mostResults: 10_000,
    transactions: new Map(),
    answer({ method, url, headers, body }) {
      if (method === 'POST' && url.pathname === '/v1/oauth2/token') {
        const isKnown = headers.authorization === `Basic ${btoa(`${fake.clientId}:${fake.clientSecret}`)}`;
        if (!isKnown || body !== 'grant_type=client_credentials')
          return { status: 401, json: { error: 'invalid_client' } };
        return { json: { access_token: tokens.issue(), token_type: 'Bearer', expires_in: 32400 } };
      }
      if (url.pathname !== '/v1/reporting/transactions') return refusal(404, 'RESOURCE_NOT_FOUND', 'Not found.');
      if (!tokens.accepts(headers.authorization?.replace('Bearer ', '')))
        return { status: 401, json: { error: 'invalid_token' } };
      return fake.maySearch ? search(url.searchParams) : refusal(403, 'NOT_AUTHORIZED', 'Insufficient permissions.');
    },
  };
  const tokens = tokenDesk(fake, 'A21AA');

  function search(query) {
    const times = [query.get('start_date'), query.get('end_date')];
    const [start, end] = times.map(Date.parse);
    const refreshed = fake.now - fake.lag;
    const isWellFormed =
      times.every((time) => TIME.test(time)) && [...query.keys()].every((name) => PARAMETERS.includes(name));
    if (!isWellFormed || Number(query.get('page_size')) > 500 || end < start || end - start > 31 * DAY) return invalid;
    if (start < fake.now - 3 * 365 * DAY) return invalid;
    if (start > refreshed) return refusal(404, 'INVALID_REQUEST', 'Data for the given start date is not available.');

    const timeOf = (row) => Date.parse(row.transaction_info.transaction_initiation_date);
    const rows = [...fake.transactions.values()]
      .filter((row) => timeOf(row) >= start && timeOf(row) <= Math.min(end, refreshed))
      .sort((one, other) => timeOf(one) - timeOf(other));
    if (rows.length > fake.mostResults) return refusal(400, 'RESULTSET_TOO_LARGE', 'Result set size is too large.');
    const [page, size] = [Number(query.get('page')), Math.min(Number(query.get('page_size')), fake.mostPerPage)];
    const fields = query.get('fields').split(',');
    const shown = (row) => Object.fromEntries(fields.map((field) => [field, row[field] ?? {}]));
    return {
      json: {
        transaction_details: rows.slice((page - 1) * size, page * size).map(shown),
        account_number: 'EXAMPLE000000',
        start_date: times[0],
        end_date: isoTime(Math.min(end, refreshed)),
        last_refreshed_datetime: isoTime(refreshed).replace('Z', '+0000'),
        page,
        total_items: rows.length,
        total_pages: Math.ceil(rows.length / size),
      },
    };
  }

  return serve(fake);
}
