import { deepStrictEqual } from 'node:assert';
import { join } from 'node:path';
import { exportRun, reconcile } from '../../dist/index.js';
import { alternate, tableHashes } from '../compare.mjs';
import { command } from '../interfaces.mjs';
import { bytesIn, pathsIn } from '../processes.mjs';
import { line, slowerLine } from '../report.mjs';
import { dailyDownloads } from '../shop/daily.mjs';

const DAYS = 90;
const ORDERS_A_DAY = 300;
const FEWEST_ORDERS_A_DAY = 10;
const FROM = '2026-01-01';
// The bank has no statement at the weekend, so a whole week is timed.
const WEEK = 7;
const EARLY_WEEK_BEGINS = 7;

export const section = {
  title: "A shop's daily run",
  about: `WooCommerce, Stripe, PayPal and a bank statement, downloaded every day for 90 days, with 300 orders a day. About two
    in three payments must be matched with their orders. Each figure is the median of a week's runs.`,
};

/** Runs a shop's days before `firstTimed`. Gives its paths, and a function that times the next day. */
async function openShop(folder, trade, firstTimed) {
  const [input, home] = pathsIn(folder, 'inbox', 'home');
  const arrive = dailyDownloads(input, trade);
  const reading = { dateOrder: 'day-first' };
  for (let day = 1; day < firstTimed; day++) await reconcile({ input, home, from: FROM, reading, cutoff: arrive() });

  const job = { job: 'reconcile', input, from: FROM, 'date-order': reading.dateOrder };
  const nextDay = () => command(Object.assign(job, { cutoff: arrive() }), { home });
  return { input, home, job, nextDay };
}

export default async function* dailyShop({ folder, seed, scaled }) {
  const trade = { days: DAYS, ordersADay: Math.max(scaled(ORDERS_A_DAY), FEWEST_ORDERS_A_DAY), seed };
  const young = await openShop(join(folder, 'young'), trade, EARLY_WEEK_BEGINS);
  const old = await openShop(join(folder, 'old'), trade, DAYS - WEEK + 1);
  const runs = await alternate(WEEK, { early: young.nextDay, late: old.nextDay });

  const [daily, full, fresh] = pathsIn(folder, 'daily', 'full', 'fresh');
  await exportRun('latest', { home: old.home, out: daily, format: 'parquet' });
  const first = command(old.job, { home: fresh, out: full, format: 'parquet' });
  deepStrictEqual(tableHashes(daily), tableHashes(full));

  yield slowerLine(`Daily run, near day ${DAYS}`, runs.late, 'near day 10', runs.early);
  yield line(`Daily run on day ${DAYS}`, runs.late.slice(-1), 'a first run, all tables written', [first]);
  const stored = (bytesIn(old.home) - bytesIn(join(old.home, 'cache'))) / bytesIn(old.input);
  yield [`The store and its evidence on day ${DAYS}`, `${stored.toFixed(2)} bytes for each input byte`, '', ''];
}
