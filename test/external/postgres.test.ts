import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { startPostgres } from '../../bench/apis/postgres.mjs';
import { doctor, reconcile } from '../../dist/index.js';
import { allBytes, shopJob } from '../pull/support.js';
import { startDaybook } from '../support/daybook.js';

const PASSWORD = 'not-a-real-password';
const TIMES = 'at AS posted_at, at AS received_at';
const ORDERS = `SELECT id AS order_id, currency, cents AS amount_minor, ${TIMES}, changed, customer FROM orders`;
const CAPTURES = `SELECT id AS capture_id, order_id, currency, cents AS amount_minor, ${TIMES}, id FROM payments`;
const STATUSES = 'SELECT order_id, status FROM orders ORDER BY 1';

let server: Awaited<ReturnType<typeof startPostgres>>;
const sql = async (text: string) => (await server.owner.query(text)).rows;
const readerUrl = () => server.urlOf(`reader:${PASSWORD}`);

beforeAll(async () => {
  server = await startPostgres();
  await sql(`CREATE USER reader PASSWORD '${PASSWORD}'; ALTER USER reader SET DateStyle = 'German'`);
});
afterAll(() => server.stop());

beforeEach(async () => {
  vi.stubEnv('SHOP_DB', readerUrl());
  await sql(`
    DROP TABLE IF EXISTS orders, payments;
    CREATE TABLE orders (id integer, cents bigint DEFAULT 1000, currency char(3) DEFAULT 'EUR', customer text DEFAULT 'Ada Example',
      at timestamptz DEFAULT '2026-01-05 10:00:00.123456Z', changed timestamptz DEFAULT '2026-01-05 10:00Z');
    CREATE TABLE payments (id bigint, order_id integer, cents numeric(12) DEFAULT 1000, currency text DEFAULT 'EUR',
      at timestamp DEFAULT '2026-01-05 12:00');
    GRANT ALL ON orders, payments TO reader`);
});
afterEach(() => vi.unstubAllEnvs());

const source = (orders = ORDERS, cursor = 'changed') => ({
  timezone: 'Europe/Berlin',
  quietDays: { orders: 'any', captures: 'any' },
  pull: {
    postgres: {
      urlEnv: 'SHOP_DB',
      orders: { query: orders, cursor },
      captures: { query: `${CAPTURES};\n`, cursor: 'id' },
      overlapIds: 2,
    },
  },
});

test('each feed is pulled by its cursor, with rows that were committed late, and nothing else leaves the database', async () => {
  const job = shopJob({
    ...source(`${ORDERS} -- all of them`),
    mappings: { orders: { columns: { order_id: 'Number' } } },
  });
  await sql(`
    INSERT INTO orders (id, changed) VALUES (1, '2026-01-02Z'), (2, '2026-01-05 10:00Z'), (3, '2026-01-05 10:00Z');
    INSERT INTO payments (id, order_id) VALUES (1, 1), (10, 2)`);
  expect((await job.run()).status).toBe('completed');
  expect(await job.lines(STATUSES)).toEqual(['1 paid', '2 paid', '3 unpaid']);
  expect(await job.lines("SELECT posted_at FROM ledger WHERE record_id = '1' ORDER BY 1")).toEqual([
    '2026-01-05T10:00:00.123456Z',
    '2026-01-05T11:00:00Z',
  ]);

  await sql(`
    INSERT INTO orders (id, changed) VALUES (4, '2026-01-05 09:00Z'), (5, '2999-01-01Z');
    INSERT INTO payments (id, order_id) VALUES (9, 3)`);
  expect(await job.pull()).toMatchObject([{ pages: 2, records: 4 + 2 }]);
  await sql('INSERT INTO orders (id, changed) VALUES (6, now())');
  await job.run();
  expect(await job.lines(STATUSES)).toEqual(['1 paid', '2 paid', '3 paid', '4 unpaid', '5 unpaid', '6 unpaid']);
  expect(allBytes(job.home).join()).not.toMatch(new RegExp(`Ada Example|${PASSWORD}`));
});

test('a changed query starts over, and what the old one gave no longer counts', async () => {
  const job = shopJob(source());
  await sql('INSERT INTO orders (id) VALUES (1), (2)');
  await job.run();
  job.configure(source(`${ORDERS} WHERE id > 1`));
  const { report } = await job.run();
  expect(await job.lines(STATUSES)).toEqual(['2 unpaid']);
  expect(report.notices.join()).toMatch(/pulled\/postgres\/.*that an earlier run counted is missing/);
});

test('a pull that is killed goes on after its last page', async () => {
  // The third page waits for a lock that the test holds. Only a page reads the amounts.
  await sql(`
    CREATE OR REPLACE FUNCTION gate(id integer) RETURNS bigint STABLE LANGUAGE sql
      RETURN CASE WHEN id = 600000 THEN length(pg_advisory_xact_lock_shared(1)::text) ELSE 0 END;
    INSERT INTO orders (id) SELECT generate_series(1, 600000);
    SELECT pg_advisory_lock(1)`);
  const job = shopJob(source(ORDERS.replace('cents', 'cents + gate(id)'), 'order_id'));
  const { child, done } = startDaybook(['pull', 'shop'], { cwd: job.cwd, env: { SHOP_DB: readerUrl() } });
  while (child.exitCode === null && (await sql('SELECT FROM pg_locks WHERE NOT granted')).length === 0) await sleep(50);
  child.kill('SIGKILL');
  expect((await done).signal).toBe('SIGKILL');
  await sql('SELECT pg_advisory_unlock(1)');

  expect(await job.pull()).toMatchObject([{ pages: 1, records: 200_000 }]);
  const { report } = await job.run('2026-02-01', { out: undefined });
  expect(report.counts).toMatchObject({ orders: 600_000, exceptions: 0 });
});

test.each([
  ['writes through a function', `${ORDERS} WHERE nextval('counter') > 0`, /read-only transaction/],
  [
    'ends the transaction',
    `${ORDERS}) AS feed; COMMIT; DELETE FROM orders; SELECT * FROM (${ORDERS}`,
    /multiple commands/,
  ],
  ['lacks a column', ORDERS.replace('currency,', ''), /has no column "currency"/],
  ['has a cursor of text', ORDERS.replace('changed', 'changed::text'), /neither a time nor a whole number/],
  [
    'has rows without a cursor',
    ORDERS.replace('changed', 'NULL::date AS changed'),
    /1 of the orders have no value in the cursor/,
  ],
])('a query that %s is refused, and changes nothing', async (_, query, message) => {
  await sql(
    'INSERT INTO orders (id) VALUES (1); CREATE SEQUENCE IF NOT EXISTS counter; GRANT ALL ON counter TO reader',
  );
  await expect(shopJob(source(query)).pull()).rejects.toThrow(message);
  expect(await sql('SELECT count(*), bool_or(is_called) AS counted FROM orders, counter')).toEqual([
    { count: '1', counted: false },
  ]);
});

test("a customer's name in the server's error is not stored", async () => {
  await sql('INSERT INTO orders (id) VALUES (1)');
  const job = shopJob(source(ORDERS.replace('cents', 'customer::bigint')));
  await expect(job.run()).rejects.toThrow(/error 22P02: .*Ada Example/);
  expect(allBytes(job.home).join()).not.toContain('Ada Example');
});

test('no part of a password is taken for the address, and so shown or stored', async () => {
  // The password's own @ and / end the address early, and its rest would become the database's name.
  vi.stubEnv('SHOP_DB', server.urlOf(`reader:${PASSWORD}@/rest-of-it`));
  const job = shopJob(source());
  await expect(job.run()).rejects.toThrow('SHOP_DB holds no valid URL');
  expect(allBytes(job.home).join()).not.toContain('rest-of-it');
});

test('doctor tries the queries, and tells of a missing grant, a wrong password and a URL that is none', async () => {
  const { config, home } = shopJob(source());
  const finding = async () => (await doctor({ config, home })).findings.find(({ check }) => check === 'source');
  expect(await finding()).toMatchObject({
    status: 'ok',
    detail: 'shop, postgres: PostgreSQL runs the query for orders, captures',
  });

  await sql('REVOKE ALL ON payments FROM reader');
  expect(await finding()).toMatchObject({ status: 'problem', remedy: expect.stringContaining('GRANT SELECT') });
  vi.stubEnv('SHOP_DB', server.urlOf('reader:wrong-password'));
  expect((await finding()).detail).toMatch(/refuses SHOP_DB: password authentication failed/);
  vi.stubEnv('SHOP_DB', PASSWORD);
  expect((await finding()).detail).toBe('shop, postgres: SHOP_DB holds no postgres:// URL');
});

test('the library takes the rows that pg gives by default', async () => {
  await sql(
    'INSERT INTO orders (id) VALUES (1), (2); INSERT INTO payments (id, order_id) VALUES (9007199254740993, 1)',
  );
  const orders = await sql(ORDERS.replace(', changed, customer', ''));
  const captures = await sql(CAPTURES.replace(', id FROM', ' FROM'));
  expect(captures[0]).toMatchObject({ capture_id: '9007199254740993', order_id: 1, amount_minor: '1000' });
  const result = await reconcile({ orders, captures, cutoff: '2026-02-01' });
  expect(await result.table('orders')).toMatchObject([
    { order_id: '1', status: 'paid' },
    { order_id: '2', status: 'unpaid' },
  ]);
});
