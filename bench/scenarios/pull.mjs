import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { pull, runNamedJob } from '../../dist/index.js';
import { downloadsOf } from '../apis/daily-trade.mjs';
import { loadDownloads } from '../apis/from-downloads.mjs';
import { secretsOf, sourcesOf, startFakes } from '../apis/index.mjs';
import { startPostgres } from '../apis/postgres.mjs';
import { alternate } from '../compare.mjs';
import { daybook, pathsIn, remove, timed } from '../processes.mjs';
import { line } from '../report.mjs';
import { DAY, HOUR, isoDate, JANUARY } from '../shop/calendar.mjs';

const ROWS = 1_000_000;
const DAYS = 365;
const ORDERS_A_DAY = 150;
const COLUMNS = 'order_id, currency, amount_minor, posted_at, received_at';

export const section = {
  title: 'Pulling',
  about: `1M rows from a real PostgreSQL, through the whole command. Then a year of daily pulls from stand-ins for the
    APIs, with ${ORDERS_A_DAY} orders a day, which are paid in equal parts through Stripe, PayPal and Shopify Payments.`,
  rounds: 3,
};

const writeJob = (config, pull) =>
  writeFileSync(config, JSON.stringify({ jobs: { shop: { job: 'reconcile', from: isoDate(JANUARY), pull } } }));

export default async function* pulling(settings) {
  yield await fromPostgres(settings);
  yield* fromApis(settings);
}

async function fromPostgres({ folder, rounds, scaled }) {
  const [config, home, copy] = pathsIn(folder, 'postgres.yaml', 'postgres-home', 'copy.csv');
  const server = await startPostgres();
  try {
    await server.owner.query(`
      CREATE TABLE orders AS
      SELECT 'order-' || n AS order_id, 'EUR' AS currency, 100 + n % 50000 AS amount_minor, at AS posted_at, at AS received_at
      FROM generate_series(1, ${scaled(ROWS)}) AS n, LATERAL (SELECT timestamptz '2026-01-01Z' + n * interval '2 s' AS at) AS time;
      CREATE INDEX ON orders (received_at)`);
    await server.owner.query('VACUUM ANALYZE orders');
    process.env.SHOP_DB = server.urlOf('owner');
    writeJob(config, {
      postgres: { urlEnv: 'SHOP_DB', orders: { query: 'SELECT * FROM orders', cursor: 'received_at' } },
    });
    const ours = () => {
      remove(home);
      return daybook('pull', 'shop', '--config', config, '--home', home, '--json');
    };
    const toFile = `\\copy (SELECT ${COLUMNS} FROM orders) TO '${copy}' (FORMAT csv, HEADER)`;
    const peer = () => timed(server.psql, [process.env.SHOP_DB, '--command', toFile]);
    const runs = await alternate(rounds, { ours, peer });
    assert.equal(JSON.parse(runs.ours[0].stdout)[0].records, scaled(ROWS));
    assert.equal(runs.peer[0].stdout, `COPY ${scaled(ROWS)}`);
    return line('1M rows from PostgreSQL', runs.ours, 'COPY to a file', runs.peer);
  } finally {
    await server.stop();
  }
}

async function* fromApis({ folder, scaled }) {
  const [config, home] = pathsIn(folder, 'apis.yaml', 'apis-home');
  const fakes = await startFakes();
  Object.assign(process.env, secretsOf(fakes));
  writeJob(config, sourcesOf(fakes));
  const orders = scaled(ORDERS_A_DAY);
  let pages = 0;
  try {
    for (let day = 1; day <= DAYS; day++) {
      loadDownloads(fakes, downloadsOf(day - 1, orders), JANUARY + day * DAY + 6 * HOUR);
      for (const source of await pull('shop', { config, home })) pages += source.pages;
      const requests = Object.entries(fakes).map(([vendor, fake]) => `${vendor} ${fake.requests.splice(0).length}`);
      if ([1, 90, DAYS].includes(day)) yield [`Requests on day ${day}`, requests.join(', '), '', ''];
    }
    const cutoff = isoDate(JANUARY + DAYS * DAY);
    const { report } = await runNamedJob('shop', { config, home, cutoff, engine: 'direct' });
    assert.deepEqual(report.summary.orders, { paid: DAYS * orders });
    const measure = `A first run over the year's ${pages} pages, in ${report.files.length} files`;
    yield [measure, `${(report.ms / 1000).toFixed(2)} s`, '', ''];
  } finally {
    for (const fake of Object.values(fakes)) fake.close();
  }
}
