import { serve, tokenDesk } from './server.mjs';

const DAY = 86_400_000;
const MOST_COST = 1000;
const MOST_RECORDS = 25_000;

const failure = (code, message, more = {}) => ({ json: { errors: [{ message, extensions: { code } }], ...more } });

/** For each list: the time by which it is sorted, and what each search term looks at. */
const LISTS = {
  orders: { time: 'updatedAt', terms: { updated_at: (row) => row.updatedAt, created_at: (row) => row.createdAt } },
  payouts: { time: 'issuedAt', terms: { issued_at: (row) => row.issuedAt } },
  balanceTransactions: {
    time: 'transactionDate',
    terms: {
      processed_at: (row) => row.transactionDate,
      payments_transfer_id: (row) => row.associatedPayout.id?.split('/').at(-1),
    },
  },
};

/** Times are all in UTC and to the second, so they compare as text. */
function testOf(term, terms) {
  const [, name, isFrom, value] = /^(\w+):(>=)?'?([^']+)'?$/.exec(term);
  return (row) => (isFrom ? terms[name](row) >= value : terms[name](row) === value);
}

/**
 * A shop's GraphQL endpoint. It knows a query by its name, and gives each record whole. A query costs `costPerRecord`
 * for each record that it asks for, from a bucket that regains `restoreRate` points in each real second.
 */
export function fakeShopify() {
  const fake = {
    token: 'shpat_not_a_real_token',
    clientId: 'shopify-client',
    clientSecret: 'shpss_not_a_real_secret',
    scopes: ['read_orders', 'read_all_orders', 'read_shopify_payments_accounts', 'read_shopify_payments_payouts'],
    timezone: 'UTC',
    now: 0,
    tokenUses: Infinity,
    mostPerPage: 250,
    costPerRecord: 0,
    restoreRate: 100,
    showsCustomers: true,
    orders: new Map(),
    payouts: new Map(),
    balanceTransactions: new Map(),
    answer({ method, url, headers, body }) {
      if (method === 'POST' && url.pathname === '/admin/oauth/access_token') return grant(new URLSearchParams(body));
      if (!/^\/admin\/api\/\d{4}-\d\d\/graphql\.json$/.test(url.pathname))
        return { status: 404, json: { errors: 'Not Found' } };
      const token = headers['x-shopify-access-token'];
      if (token !== fake.token && !tokens.accepts(token))
        return { status: 401, json: { errors: 'Invalid access token' } };
      const { query, variables } = JSON.parse(body);
      return (
        overBudget(1 + (variables.first ?? 0) * fake.costPerRecord) ?? run(/^query (\w+)/.exec(query)[1], variables)
      );
    },
  };
  const tokens = tokenDesk(fake, 'shpca_');
  const bucket = { points: MOST_COST, at: Date.now() };

  function grant(form) {
    const isKnown = form.get('client_id') === fake.clientId && form.get('client_secret') === fake.clientSecret;
    if (!isKnown || form.get('grant_type') !== 'client_credentials')
      return { status: 400, text: '<html>Oauth error</html>' };
    return { json: { access_token: tokens.issue(), scope: fake.scopes.join(), expires_in: 86399 } };
  }

  function overBudget(cost) {
    if (cost > MOST_COST) return failure('MAX_COST_EXCEEDED', `Query cost is ${cost}, which exceeds the limit.`);
    bucket.points = Math.min(MOST_COST, bucket.points + ((Date.now() - bucket.at) / 1000) * fake.restoreRate);
    bucket.at = Date.now();
    if (cost <= bucket.points) {
      bucket.points -= cost;
      return undefined;
    }
    const throttleStatus = {
      maximumAvailable: MOST_COST,
      currentlyAvailable: Math.floor(bucket.points),
      restoreRate: fake.restoreRate,
    };
    return failure('THROTTLED', 'Throttled', { extensions: { cost: { requestedQueryCost: cost, throttleStatus } } });
  }

  function run(name, variables) {
    if (name === 'Access') {
      const accessScopes = fake.scopes.map((handle) => ({ handle }));
      return { json: { data: { currentAppInstallation: { accessScopes }, shop: { ianaTimezone: fake.timezone } } } };
    }
    const list = name[0].toLowerCase() + name.slice(1);
    const scope = list === 'orders' ? 'read_orders' : 'read_shopify_payments_payouts';
    if (!fake.scopes.includes(scope))
      return failure('ACCESS_DENIED', `Access denied for ${list} field.`, { data: null });
    if (Number(variables.after?.split('|')[2]) >= MOST_RECORDS) return failure('BAD_REQUEST', 'Paginated too far.');
    const found = connection(list, variables);
    if (list !== 'orders') return { json: { data: { shopifyPaymentsAccount: { [list]: found } } } };
    if (fake.showsCustomers) return { json: { data: { orders: found } } };

    const nodes = found.nodes.map((order) => ({ ...order, email: null, billingAddress: null }));
    const denial = (_, index) => ({ path: ['orders', 'nodes', index, 'email'], extensions: { code: 'ACCESS_DENIED' } });
    return { json: { data: { orders: { ...found, nodes } }, errors: nodes.map(denial) } };
  }

  /** A cursor holds the last record's time and key, so that a record which changes moves to the end. */
  function connection(list, { first, after, query }) {
    const { time, terms } = LISTS[list];
    const isHidden = (row) =>
      list === 'orders' && !fake.scopes.includes('read_all_orders') && Date.parse(row.createdAt) < fake.now - 60 * DAY;
    const [afterTime = '', afterKey = '', passed = 0] = after?.split('|') ?? [];
    const conditions = query
      .split(' AND ')
      .filter(Boolean)
      .map((term) => testOf(term, terms));
    const rest = [...fake[list]]
      .map(([key, row]) => ({ row, place: `${row[time]}|${key}` }))
      .filter(({ place }) => !after || place > `${afterTime}|${afterKey}`)
      .filter(({ row }) => !isHidden(row) && conditions.every((holds) => holds(row)))
      .sort((one, other) => (one.place < other.place ? -1 : 1));
    const page = rest.slice(0, Math.min(first, fake.mostPerPage));
    const endCursor = page.length > 0 ? `${page.at(-1).place}|${Number(passed) + page.length}` : null;
    return { nodes: page.map(({ row }) => row), pageInfo: { hasNextPage: rest.length > page.length, endCursor } };
  }

  return serve(fake);
}
