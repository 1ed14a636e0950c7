// Pulls from the stand-ins for the three APIs, and from a real PostgreSQL.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { downloadsOf } from '../../bench/apis/daily-trade.mjs';
import { loadDownloads } from '../../bench/apis/from-downloads.mjs';
import { secretsOf, sourcesOf, startFakes } from '../../bench/apis/index.mjs';
import { startPostgres } from '../../bench/apis/postgres.mjs';
import { DAY, HOUR, JANUARY } from '../../bench/shop/calendar.mjs';
import { pagesIn, titleOf } from '../../dist/files/read/pages.js';
import { pull, runNamedJob } from '../../dist/index.js';
import { PULLED_REPORTS } from '../../dist/sources/pulled/index.js';
import { homeIn, readingStore, tablesIn } from './folder.mjs';

const ORDERS_A_DAY = 6;
/** The stand-ins' clocks are in the past, so `daybook pull` says that it does not reach today. */
const INCOMPLETE = 3;

const placeIn = (folder) => ({ ...homeIn(folder), config: join(folder, 'daybook.yaml') });
const pullIn = (folder) => pull('shop', placeIn(folder));
const runAt = (folder, cutoff) => runNamedJob('shop', { ...placeIn(folder), cutoff, engine: 'direct' });

function writeJob(folder, sources) {
  const shop = { job: 'reconcile', from: '2026-01-01', out: 'out', pull: sources };
  writeFileSync(placeIn(folder).config, JSON.stringify({ jobs: { shop } }));
}

function recordsIn(path) {
  const title = titleOf(path);
  if (!title) return readFileSync(path, 'utf8').split('\n');
  const { lists, reader } = PULLED_REPORTS[title.report];
  const pages = [...pagesIn(path)].filter(({ list }) => lists.includes(list));
  return pages.flatMap(reader(title)).map(({ cells }) => JSON.stringify(cells));
}

/** A repeat pulls its overlap again, so this gives each record once. A cursor that moved too soon would lose some. */
function pulledIn(folder) {
  const { home } = homeIn(folder);
  if (!existsSync(home)) return undefined;
  const [files, finished] = readingStore(folder, (store) =>
    ['SELECT sha256 FROM pulled_files', "SELECT source FROM pulls WHERE state ->> 'reach' IS NOT NULL ORDER BY 1"].map(
      (query) => store.prepare(query).pluck().all(),
    ),
  );
  const records = new Set(files.flatMap((sha256) => recordsIn(join(home, 'evidence', sha256))));
  const journals = existsSync(join(home, 'pulls')) ? readdirSync(join(home, 'pulls')) : [];
  return { records: [...records].sort(), finished, journals };
}

/** The other tables name the file of each row, which a repeated pull may have brought again. */
function figuresIn(folder) {
  const tables = tablesIn(folder);
  return tables && [tables['orders.csv'], tables['settlement.csv']];
}

/** Two days of trade, in small pages. `afterFirstDay` is what the job did in between. */
function fromApis(afterFirstDay, scenario) {
  let fakes = {};
  const trade = (day) => loadDownloads(fakes, downloadsOf(day, ORDERS_A_DAY), JANUARY + (day + 1) * DAY + 6 * HOUR);
  return {
    async prepare(folder) {
      fakes = await startFakes();
      Object.assign(process.env, secretsOf(fakes));
      for (const fake of Object.values(fakes)) fake.mostPerPage = 3;
      writeJob(folder, sourcesOf(fakes));
      trade(0);
      await afterFirstDay(folder);
      trade(1);
    },
    reset() {
      for (const fake of Object.values(fakes)) fake.requests.length = 0;
    },
    close() {
      for (const fake of Object.values(fakes)) fake.close();
    },
    ...scenario,
  };
}

function fromPostgres() {
  let server;
  const feed = (ids) => ({
    query: `SELECT ${ids}, 'EUR' AS currency, 1000 AS amount_minor, at AS posted_at, at AS received_at, id FROM sales`,
    cursor: 'id',
  });
  const sell = (first, last) =>
    server.owner.query("INSERT INTO sales SELECT generate_series($1::int, $2), '2026-01-05Z'", [first, last]);
  return {
    async prepare(folder) {
      server = await startPostgres();
      process.env.SHOP_DB = server.urlOf('owner');
      const feeds = { orders: feed('id AS order_id'), captures: feed('id AS capture_id, id AS order_id') };
      writeJob(folder, { postgres: { urlEnv: 'SHOP_DB', overlapIds: 1, ...feeds } });
      await server.owner.query('CREATE TABLE sales (id integer, at timestamptz)');
      await sell(1, 5);
      await pullIn(folder);
      await sell(6, 10);
    },
    close: () => server?.stop(),
    args: ['pull', 'shop'],
    run: pullIn,
    result: pulledIn,
  };
}

export const PULLING = {
  'first pull': fromApis(() => {}, { args: ['pull', 'shop'], usualStatus: INCOMPLETE, run: pullIn, result: pulledIn }),
  'pulled day': fromApis((folder) => runAt(folder, '2026-01-02'), {
    isJob: true,
    args: ['run', 'shop', '--cutoff', '2026-01-03'],
    run: (folder) => runAt(folder, '2026-01-03'),
    published: figuresIn,
    result: figuresIn,
  }),
  'pull from PostgreSQL': fromPostgres(),
};
