// What holds for every source that is pulled over HTTP.
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import {
  backfill,
  backup,
  bundle,
  doctor,
  explain,
  listJobs,
  prune,
  replay,
  retryRun,
  verify,
} from '../../dist/index.js';
import { addCharge, allBytes, ordersCsv, shopJob, vendors } from './support.js';

const ORDERS = { 'orders.csv': ordersCsv('A,EUR,1000', 'B,EUR,1000', 'C,EUR,1000') };
const PAID = "SELECT count(*) FROM orders WHERE status = 'paid'";
const busy = (status: number) => ({ status, json: {}, headers: { 'retry-after': '0' } });

/** Three orders, whose payments at Stripe take a page each. */
async function smallShop(sourcesToPull = ['stripe']) {
  const all = await vendors('2026-01-06T06:00');
  all.stripe.mostPerPage = 1;
  for (const order of ['A', 'B', 'C']) addCharge(all.stripe, order);
  const pull = Object.fromEntries(sourcesToPull.map((name) => [name, all.sources[name]]));
  const settings = { orders: 'orders.csv', pull, quietDays: { stripe: 'any', orders: 'any' } };
  return { ...all, settings, job: shopJob(settings, ORDERS) };
}

test('each response is evidence byte for byte, no secret is kept, and a bundle replays without the vendors', async () => {
  const { job, fakes, env } = await smallShop(['stripe', 'shopify', 'paypal']);
  const { report } = await job.run('2026-01-06');
  const { home } = job;
  const requests = Object.values(fakes).flatMap((fake) => fake.requests);
  const grants = requests.filter(({ url }) => url.pathname.endsWith('token'));
  const evidence = allBytes(join(home, 'evidence')).join();
  expect(requests.length - grants.length).toBe(9);
  for (const { answer } of requests.filter((each) => !grants.includes(each))) expect(evidence).toContain(answer);

  for (const fake of Object.values(fakes)) fake.close();
  const { file } = await bundle(report.id, { home, out: join(job.cwd, 'run.zip') });
  expect(await replay(file)).toMatchObject({ ok: true, identical: true });
  const story = JSON.stringify(await explain('A', { home }), (_, value) => (typeof value === 'bigint' ? '' : value));
  expect(story).toMatch(/pulled\/stripe\/2026-01-06-balance-1.*reporting_category/);

  const kept = allBytes(job.cwd).join();
  const tokens = grants.map(({ answer }) => JSON.parse(answer).access_token);
  for (const secret of [...Object.values(env), ...tokens]) expect(kept).not.toContain(secret);
});

test('no redirect is followed, so no secret reaches another host', async () => {
  const { job, fakes } = await smallShop(['stripe', 'shopify', 'paypal']);
  const { stripe: elsewhere } = await vendors();
  for (const fake of Object.values(fakes)) {
    fake.intercept = ({ url }) => ({ status: 307, text: '', headers: { location: elsewhere.host + url.pathname } });
  }
  for (const source of Object.keys(fakes)) {
    await expect(job.pull({ source })).rejects.toThrow(`redirects to ${elsewhere.host}`);
  }
  expect(elsewhere.requests).toEqual([]);
});

test('an answer that repeats the key is neither kept nor shown', async () => {
  const { job, stripe } = await smallShop();
  for (const status of [200, 400]) {
    stripe.intercept = () => ({ status, json: { data: [], error: { message: `You sent ${stripe.key}` } } });
    await expect(job.pull()).rejects.toThrow(status === 200 ? 'it repeats a secret' : 'You sent [hidden]');
  }
  vi.stubEnv('STRIPE_KEY', `${stripe.key}\nsecond line`);
  await expect(job.run()).rejects.toThrow('STRIPE_KEY has more than one line');
  expect(allBytes(job.cwd).join()).not.toContain(stripe.key);
});

test('rate limits, passing faults and an answer that breaks off are tried again', async () => {
  const { job, stripe } = await smallShop();
  const breakOff = (outgoing) =>
    new Promise((resolve) => outgoing.write('{"data": [', () => resolve(outgoing.destroy())));
  const troubles = [() => busy(429), () => undefined, () => busy(503), breakOff];
  stripe.intercept = (_request, outgoing) => troubles.shift()?.(outgoing);
  await job.run('2026-01-06');
  expect(await job.lines(PAID)).toEqual(['3']);
  expect(stripe.requests).toHaveLength(4 + 3);
});

test('a pull that fails is a failed day, and its retry goes on from the last whole page', async () => {
  const { job, stripe } = await smallShop();
  stripe.intercept = ({ url }) => (url.pathname === '/v1/payouts' ? busy(503) : undefined);
  await expect(job.run('2026-01-06')).rejects.toThrow(/stripe: .* cannot be reached \(HTTP 503\)/);
  const [{ days }] = await listJobs({ config: job.config, home: job.home });
  expect(days).toMatchObject([{ day: '2026-01-06', status: 'failed' }]);

  // As a power cut leaves it: the third page is cut short, with zeros behind it.
  const journal = join(job.home, 'pulls', readdirSync(join(job.home, 'pulls'))[0]);
  truncateSync(journal, statSync(journal).size - 40);
  appendFileSync(journal, Buffer.alloc(4096));
  stripe.intercept = undefined;
  stripe.requests.length = 0;
  await retryRun(days[0].run, { home: job.home });
  expect(await job.lines(PAID)).toEqual(['3']);
  expect(stripe.requests.map(({ url }) => url.searchParams.get('starting_after'))).toEqual(['txn_2', null]);
  expect(readdirSync(join(job.home, 'pulls'))).toEqual([]);
});

test('a pull that is resumed days later is followed by one that reaches the cutoff', async () => {
  const { job, stripe, setClock } = await smallShop();
  stripe.denied = ['/v1/payouts'];
  await expect(job.pull()).rejects.toThrow('rak_payout_read');
  stripe.denied = [];
  addCharge(stripe, 'D', '2026-01-08T10:00');
  setClock('2026-01-09T06:00');
  expect((await job.run('2026-01-09')).status).toBe('completed');
  expect(await job.lines("SELECT count(*) FROM ledger WHERE source = 'capture'")).toEqual(['4']);
});

test('a page of a hotel network, or one in a shape that cannot be read, does not stay in the way', async () => {
  const { job, stripe } = await smallShop();
  stripe.intercept = () => ({ text: '<html>Please sign in</html>' });
  await expect(job.pull()).rejects.toThrow('it is not JSON');
  stripe.intercept = () => ({ json: { data: [null], has_more: false } });
  await expect(job.pull()).rejects.toThrow('lacks something that its API promises');
  stripe.intercept = undefined;
  expect(await job.pull()).toMatchObject([{ records: 3, resumedPages: 0 }]);
});

test('pages that no run has read survive a prune, are in a backup, and are missed when lost', async () => {
  const { job, stripe, setClock } = await smallShop();
  const { home } = job;
  await job.run('2026-01-06');
  addCharge(stripe, 'D', '2026-01-08T10:00');
  setClock('2026-01-12T06:00');
  await job.pull();
  const evidence = readdirSync(join(home, 'evidence'));
  await prune({ home, keepLast: 1 });
  expect(readdirSync(join(home, 'evidence'))).toEqual(evidence);

  const copy = await backup(join(job.cwd, 'copy'), { home });
  const { report } = await job.run('2026-01-12', { home: copy.folder, out: undefined });
  expect(report.summary.money).toMatchObject([{ unmatchedCaptures: '1000' }]);

  const paths = evidence.map((name) => join(home, 'evidence', name));
  rmSync(paths.find((path) => readFileSync(path, 'utf8').includes('ch_D')));
  expect((await verify({ home })).damage).toMatchObject([
    { problem: expect.stringContaining('pulled pages is missing') },
  ]);
  await expect(job.run('2026-01-12')).rejects.toThrow('daybook pull shop --again');
  await job.pull({ again: true });
  expect((await job.run('2026-01-12')).report.summary.money).toEqual(report.summary.money);
});

test('a home that has pulled and never run verifies', async () => {
  const { job } = await smallShop();
  await job.pull();
  expect(await verify({ home: job.home })).toMatchObject({ ok: true, checked: { evidence: 1 } });
});

test('a backfill pulls once, and an earlier first day is pulled from its start', async () => {
  const { job, stripe, settings } = await smallShop();
  await backfill('shop', { config: job.config, home: job.home, from: '2026-01-04', to: '2026-01-06' });
  expect(stripe.requests).toHaveLength(4);
  addCharge(stripe, 'old', '2025-12-20T10:00');
  job.configure({ ...settings, from: '2025-12-01' });
  expect(await job.pull()).toMatchObject([{ records: 4 }]);
});

test("a test key's records are dropped once the live key is given", async () => {
  const { job, stripe } = await smallShop();
  const live = stripe.key;
  vi.stubEnv('STRIPE_KEY', Object.assign(stripe, { key: 'rk_test_not_a_real_key' }).key);
  await job.pull();
  vi.stubEnv('STRIPE_KEY', Object.assign(stripe, { key: live }).key);
  stripe.transactions.delete('txn_1');
  await job.run('2026-01-06');
  expect(await job.lines(PAID)).toEqual(['2']);
});

test('doctor tries each source, and keeps nothing', async () => {
  const { job, stripe, shopify, paypal } = await smallShop(['stripe', 'shopify', 'paypal']);
  const findings = async () => {
    const diagnosis = await doctor({ config: job.config, home: job.home });
    return diagnosis.findings
      .filter(({ check }) => check === 'source')
      .map(({ status, remedy }) => `${status} ${remedy}`);
  };
  expect(await findings()).toEqual(['ok null', 'ok null', 'ok null']);

  vi.stubEnv('STRIPE_KEY', Object.assign(stripe, { key: 'sk_live_not_a_real_key' }).key);
  shopify.scopes = ['read_orders', 'read_shopify_payments_payouts'];
  paypal.maySearch = false;
  expect(await findings()).toEqual([
    expect.stringMatching(/^warning .*restricted key/),
    expect.stringMatching(/^warning .*read_all_orders/),
    expect.stringMatching(/^problem .*Transaction search/),
  ]);
  expect(allBytes(job.home)).toEqual([]);
});

// These only read the file, so no host is contacted.
test.each([
  [{ stripe: { keyEnv: 'rk_live_pasted' } }, /keyEnv: expected the name of an environment variable in capitals/],
  [{ stripe: { keyEnv: 'KEY', host: 'http://example.invalid' } }, /host: expected an https:/],
  [{ stripe: { keyEnv: 'KEY', host: 'https://pasted:pasted@example.invalid' } }, /host: expected an https:/],
  [{ stripe: [{ keyEnv: 'ONE' }, { keyEnv: 'OTHER' }] }, /a name of its own/],
  [{ shopify: { host: 'https://example.invalid', clientIdEnv: 'ID' } }, /clientSecretEnv, or else tokenEnv/],
  [{ postgres: { urlEnv: 'DB' } }, /give orders, captures or refunds/],
  [{ adyen: {} }, /no such setting/],
])('daybook.yaml may not pull %j', async (pull, message) => {
  const { config, home } = shopJob({ pull });
  const failure = await listJobs({ config, home }).catch((error) => error);
  expect(failure.message).toMatch(message);
  expect(failure.message).not.toContain('pasted');
});

test('an API needs a first day, and only a reconciliation pulls', async () => {
  const pull = { stripe: { keyEnv: 'KEY' } };
  const { config, home, configure } = shopJob({ pull, from: undefined });
  await expect(listJobs({ config, home })).rejects.toThrow('give the first day to pull');
  configure({ job: 'normalize', input: 'events', from: undefined, pull });
  await expect(listJobs({ config, home })).rejects.toThrow('jobs.shop.pull: no such setting');
});
