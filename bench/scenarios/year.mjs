import { join } from 'node:path';
import { exportRun, reconcile } from '../../dist/index.js';
import { assertSameReconciliation } from '../compare.mjs';
import { bytesIn, daybook, duckDbScript, generate, pathsIn } from '../processes.mjs';
import { medianSeconds } from '../report.mjs';
import { FEEDS, reconciliationOf } from '../workloads/index.mjs';
import { dailyArrivals } from '../workloads/reshape.mjs';

const QUARTERS = 4;
const ORDERS_A_DAY = 1000;

export const section = {
  title: 'A year of daily runs',
  about: `1,000 orders a day, through the library in one process, with nothing pruned. Sizes are at the end of each quarter. The
    cache can be deleted at any time.`,
  columns: ['Days', 'Median run', 'Slowest run', 'Input', 'Store', 'Cache', 'Store over input', '`verify`'],
};

export default async function* year({ folder, seed, scaled }) {
  const [all, inbox, home, out, peer] = pathsIn(folder, 'all', 'inbox', 'home', 'out', 'peer');
  const length = scaled(91);
  generate('generate', all, { orders: QUARTERS * length * ORDERS_A_DAY, days: QUARTERS * length, seed });
  const arrive = dailyArrivals(all, inbox, FEEDS);

  let job;
  for (let quarter = 0; quarter < QUARTERS; quarter++) {
    const runs = [];
    while (runs.length < length) {
      job = reconciliationOf(inbox, arrive());
      const { orders, captures, refunds, cutoff } = job;
      const started = performance.now();
      await reconcile({ orders, captures, refunds, cutoff, home, engine: 'direct' });
      runs.push({ seconds: (performance.now() - started) / 1000 });
    }
    const slowest = Math.max(...runs.map((run) => run.seconds)).toFixed(2);
    const cache = bytesIn(join(home, 'cache'));
    const [input, store] = [bytesIn(inbox), bytesIn(home) - cache];
    const sizes = [input, store, cache].map((bytes) => `${Math.round(bytes / 1e6)} MB`);
    yield [
      `${quarter * length + 1} to ${(quarter + 1) * length}`,
      `${medianSeconds(runs)} s`,
      `${slowest} s`,
      ...sizes,
      `${(store / input).toFixed(2)}×`,
      `${medianSeconds([daybook('verify', '--home', home)])} s`,
    ];
  }

  await exportRun('latest', { home, out, format: 'parquet' });
  duckDbScript(job, peer);
  await assertSameReconciliation(out, peer);
}
