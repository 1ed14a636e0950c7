import { expect, test, vi } from 'vitest';
import { isoTime } from '../../bench/apis/server.mjs';
import { writeFiles } from '../support/scratch.js';
import { addCharge, addToStripe, at, shopJob, vendors } from './support.js';

const money = (amount: string) => ({ amount, currencyCode: 'EUR' });
const bag = (amount: string) => ({ shopMoney: money(amount) });
const STATUSES = 'SELECT order_id, status FROM orders ORDER BY 1';

const sale = (id: string, gateway: string, more = {}) => ({
  ...{ id, gateway, kind: 'SALE', status: 'SUCCESS', manualPaymentGateway: false, paymentId: null },
  ...{ createdAt: '2026-01-05T10:00:00Z', amountSet: bag('10.0'), ...more },
});

async function shopifyShop(now: string, source = {}) {
  const all = await vendors(now);
  const settings = (more = {}, others = {}) => ({
    pull: { shopify: { ...all.sources.shopify, ...source, ...more }, ...others },
    quietDays: { shopify: 'any', stripe: 'any', shopify_payments: 'any' },
  });
  const addOrder = (id: number, time = '2026-01-05T10:00', more = {}) =>
    all.shopify.orders.set(String(id), {
      ...{
        legacyResourceId: String(id),
        name: `#${1000 + id}`,
        createdAt: isoTime(at(time)),
        updatedAt: isoTime(at(time)),
      },
      ...{ cancelledAt: null, displayFinancialStatus: 'PAID', test: false, paymentGatewayNames: ['stripe'] },
      ...{
        totalPriceSet: bag('10.0'),
        totalTaxSet: bag('0.0'),
        totalRefundedSet: bag('0.0'),
        totalOutstandingSet: bag('0.0'),
      },
      ...{ email: null, billingAddress: null, transactions: [], ...more },
    });
  return { ...all, addOrder, settings, job: shopJob(settings()) };
}

test("Shopify's word counts only for money that nobody else can show", async () => {
  const { job, addOrder, settings } = await shopifyShop('2026-01-06T06:00');
  const gateways = [['gift_card'], ['mollie'], ['cash', true], ['stripe'], ['Bank Deposit', true]] as const;
  for (const [index, [gateway, manualPaymentGateway = false]] of gateways.entries()) {
    addOrder(index + 1, undefined, { transactions: [sale(`t${index}`, gateway, { manualPaymentGateway })] });
  }
  addOrder(6, undefined, { test: true, totalTaxSet: null });
  await job.run('2026-01-06');
  expect(await job.lines(STATUSES)).toEqual(['1 paid', '2 paid', '3 paid', '4 unpaid', '5 unpaid']);

  job.configure(settings({ transactions: 'all' }));
  await job.run('2026-01-06');
  expect(await job.lines("SELECT count(*) FROM orders WHERE status = 'paid'")).toEqual(['5']);
});

test('an order that changes while the pages are read is seen as it became, and its payments count once', async () => {
  const { job, shopify, addOrder } = await shopifyShop('2026-01-06T06:00');
  shopify.mostPerPage = 1;
  const [first, second] = [sale('t1', 'gift_card'), sale('t2', 'gift_card')];
  for (const id of [1, 2, 3]) addOrder(id, undefined, { transactions: id === 1 ? [first] : [] });
  shopify.intercept = ({ body }) => {
    if (!body.includes('"after":"')) return;
    addOrder(1, undefined, {
      updatedAt: '2026-01-05T23:00:00Z',
      totalPriceSet: bag('20.0'),
      transactions: [first, second],
    });
  };
  await job.run('2026-01-06');
  expect(await job.lines('SELECT order_id, expected_minor, captured_minor FROM orders ORDER BY 1')).toEqual([
    '1 2000 2000',
    '2 1000 0',
    '3 1000 0',
  ]);
});

test('a refund that the shop never recorded is a break, though no later pull has the order', async () => {
  const { job, stripe, sources, addOrder, settings, setClock } = await shopifyShop('2026-01-08T06:00');
  job.configure(settings({}, { stripe: sources.stripe }));
  addOrder(1);
  addCharge(stripe, '1');
  await job.pull();

  addToStripe(stripe, '2026-01-10T10:00', 'refund', -1000, { id: 're_1', object: 'refund', charge: 'ch_1' });
  addOrder(2, '2026-01-30T10:00');
  addCharge(stripe, '2', '2026-01-30T10:00');
  setClock('2026-02-01T06:00');
  await job.run();
  expect(await job.lines('SELECT id, kind FROM breaks')).toEqual(['refunds:1 refund_not_in_shop']);
});

test('a transaction joins its payout days later, and a payout that fails after that is seen', async () => {
  const { job, shopify, addOrder, setClock, settings } = await shopifyShop('2026-01-06T06:00');
  shopify.timezone = 'America/Los_Angeles';
  job.configure({ ...settings(), bank: 'bank.csv' });
  writeFiles(job.cwd, { 'bank.csv': 'Date,Description,Amount,Currency\n2026-01-02,Rent,-5.00,EUR\n' });
  addOrder(1);
  const row = {
    ...{ id: 'b1', type: 'CHARGE', test: false, transactionDate: '2026-01-05T01:00:00Z', adjustmentsOrders: [] },
    ...{ amount: money('10.0'), fee: money('0.5'), net: money('9.5'), associatedOrder: { name: '#1001' } },
  };
  shopify.balanceTransactions.set('b1', { ...row, associatedPayout: { id: null, status: 'PENDING' } });
  await job.pull();

  const deposits = [];
  for (const [status, day] of [
    ['PAID', '09'],
    ['FAILED', '14'],
  ]) {
    shopify.payouts.set('77', {
      legacyResourceId: '77',
      issuedAt: '2026-01-08T03:00:00Z',
      status,
      externalTraceId: 'TRACE1',
    });
    shopify.balanceTransactions.set('b1', {
      ...row,
      associatedPayout: { id: 'gid://shopify/ShopifyPaymentsPayout/77', status },
    });
    setClock(`2026-01-${day}T06:00`);
    await job.run(`2026-01-${day}`);
    deposits.push(
      ...(await job.lines("SELECT payout_id, amount_minor, reference, due_on, status = 'failed' FROM deposits")),
    );
  }
  expect(deposits).toEqual(['77 950 TRACE1 2026-01-07 false', '77 950 TRACE1 2026-01-07 true']);
});

test('orders that are hidden by the 60 days leave every day incomplete, and come when the scope is granted', async () => {
  const { job, shopify, addOrder } = await shopifyShop('2026-04-01T06:00');
  shopify.scopes = shopify.scopes.filter((scope) => scope !== 'read_all_orders');
  addOrder(1);
  addOrder(2, '2026-03-31T10:00');
  await job.pull();
  const problem = expect.stringMatching(/some from before 2026-01-31 were not pulled.*read_all_orders/);
  expect(await job.run('2026-04-01')).toMatchObject({ status: 'silent', problem });

  shopify.scopes.push('read_all_orders');
  expect((await job.run('2026-04-01')).status).toBe('completed');
  expect(await job.lines('SELECT count(*) FROM orders')).toEqual(['2']);
});

test('a shop that was pulled in time is told that old orders are no longer watched', async () => {
  const { job, shopify, addOrder, setClock } = await shopifyShop('2026-02-15T06:00');
  Object.assign(shopify, { scopes: ['read_orders', 'read_shopify_payments_payouts'], showsCustomers: false });
  addOrder(1);
  await job.pull();
  addOrder(2, '2026-03-31T10:00');
  setClock('2026-04-01T06:00');
  const { status, report } = await job.run('2026-04-01');
  expect(status).toBe('completed');
  expect(report.notices.join('\n')).toMatch(/over 60 days old.*\nShopify withholds customers' names/);
});

test('throttling under HTTP 200 is waited out, a costly page is made smaller, and an expired token is renewed', async () => {
  const { job, shopify, addOrder } = await shopifyShop('2026-01-06T06:00', { payments: false });
  Object.assign(shopify, { costPerRecord: 12, restoreRate: 2000, tokenUses: 4 });
  for (let id = 1; id <= 200; id++) addOrder(id);
  expect(await job.pull()).toMatchObject([{ records: 200 }]);
  const answers = (word: string) => shopify.requests.filter(({ answer }) => answer.includes(word)).length;
  expect(answers('MAX_COST_EXCEEDED')).toBe(2);
  // It waits as long as Shopify says, so a page is throttled once, or twice if the timer fires early.
  expect(answers('THROTTLED')).toBeGreaterThan(0);
  expect(answers('THROTTLED')).toBeLessThanOrEqual(6);
  expect(answers('Invalid access token')).toBeGreaterThan(0);
});

test('a list of over 25,000 orders is read to its end', async () => {
  const { job, shopify, addOrder } = await shopifyShop('2026-01-06T06:00', { payments: false });
  for (let id = 0; id < 25_300; id++) addOrder(id, isoTime(at('2026-01-02') + id * 1000).slice(0, -1));
  await job.run('2026-01-06');
  expect(await job.lines('SELECT count(*) FROM orders')).toEqual(['25300']);
  expect(shopify.requests.length).toBeLessThan(110);
});

test('a missing scope or a refused token fails at once, and names the scopes', async () => {
  const { job, shopify, settings } = await shopifyShop('2026-01-06T06:00');
  shopify.scopes = ['read_orders'];
  await expect(job.run()).rejects.toThrow(/read_shopify_payments_payouts.*"payments: false"/);
  shopify.scopes = [];
  await expect(job.pull({ again: true })).rejects.toThrow(/may not read orders\n.*read_orders and read_all_orders/);

  vi.stubEnv('SHOPIFY_TOKEN', 'shpat_revoked');
  job.configure(settings({ clientIdEnv: undefined, clientSecretEnv: undefined, tokenEnv: 'SHOPIFY_TOKEN' }));
  shopify.requests.length = 0;
  await expect(job.run()).rejects.toThrow('Shopify does not accept SHOPIFY_TOKEN');
  expect(shopify.requests).toHaveLength(1);
});
