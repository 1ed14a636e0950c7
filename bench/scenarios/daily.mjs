import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { linkSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { alternate, assertSameReconciliation, line } from '../compare.mjs';
import { bytesIn, daybook, duckDbScript, generate, MAIN, reconcileArgs } from '../processes.mjs';

const DAYS = 90;
const MONTH = 30;
const FEEDS = ['orders', 'captures', 'refunds'];

/** The last month of a 90-day history of 3M orders, a day at a time. The last days are timed, in three ways. */
export default async function* daily({ folder, rounds, seed, scaled }) {
  const [all, inbox, home, out, peer] = ['all', 'inbox', 'home', 'out', 'peer'].map((name) => join(folder, name));
  generate('generate', all, { orders: scaled(3_000_000), days: DAYS, seed });
  const files = readdirSync(join(all, 'orders')).sort();
  for (const feed of FEEDS) mkdirSync(join(inbox, feed), { recursive: true });

  let day = 0;
  const cutoff = () => new Date(Date.UTC(2026, 0, 1 + day)).toISOString();
  const deliver = () => {
    for (const feed of FEEDS) linkSync(join(all, feed, files[day]), join(inbox, feed, files[day]));
    day++;
  };
  const nextDay = (...args) => {
    deliver();
    return daybook(...reconcileArgs(inbox, cutoff()), '--home', home, '--json', ...args);
  };
  const sizes = () => ({ input: bytesIn(inbox), home: bytesIn(home), cache: bytesIn(join(home, 'cache')) });

  while (day < DAYS - MONTH - 1) deliver();
  nextDay('--engine', 'direct');
  const before = sizes();
  while (day < DAYS - 3 * rounds) nextDay('--engine', 'direct');

  const worker = spawn(process.execPath, [MAIN, 'worker', '--home', home], { stdio: ['ignore', 'ignore', 'pipe'] });
  await once(worker.stderr, 'data');
  const runs = await alternate(rounds, {
    served: () => nextDay('--engine', 'temporal'),
    stored: () => nextDay('--engine', 'direct'),
    written: () => nextDay('--engine', 'direct', '--out', out, '--format', 'parquet'),
    duckdb: () => duckDbScript(inbox, cutoff(), peer),
  }).finally(() => {
    worker.kill();
    return once(worker, 'exit');
  });
  await assertSameReconciliation(out, peer);

  yield line('Daily run, results in the store', runs.stored, 'DuckDB script', runs.duckdb);
  yield line('Daily run, all tables written', runs.written, 'DuckDB script', runs.duckdb);
  yield line('Daily run, on a running Temporal worker', runs.served, 'direct', runs.stored);

  const after = sizes();
  const growth = (part) => (after[part] - before[part]) / (after.input - before.input);
  const store = `${(growth('home') - growth('cache')).toFixed(2)} bytes per input byte`;
  yield ['Growth of the store over a month', store, `its cache: ${growth('cache').toFixed(2)} more`, ''];
}
