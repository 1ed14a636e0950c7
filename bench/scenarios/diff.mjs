import assert from 'node:assert/strict';
import { alternate, query } from '../compare.mjs';
import { command } from '../interfaces.mjs';
import { daybook, pathsIn } from '../processes.mjs';
import { line } from '../report.mjs';

const DAY_BEFORE = '2026-01-30T00:00:00Z';

export const section = { title: 'Comparing runs', about: "Two days' runs of the 1M orders.", rounds: 3 };

export default async function* diff({ folder, rounds, workloads }) {
  const [home, before, after] = pathsIn(folder, 'home', 'before', 'after');
  const first = command(workloads.orders(), { home, cutoff: DAY_BEFORE, out: before, format: 'parquet' });
  command(workloads.orders(), { home, out: after, format: 'parquet' });
  const runs = await alternate(rounds, {
    diff: () => daybook('diff', JSON.parse(first.stdout).run, 'latest', '--home', home, '--json'),
  });

  const [[changed]] = await query(`
    SELECT count(*) FROM '${before}/orders.parquet' AS earlier FULL JOIN '${after}/orders.parquet' AS later
    ON earlier.order_id = later.order_id WHERE earlier IS DISTINCT FROM later`);
  assert.equal(JSON.parse(runs.diff[0].stdout).changedOrders, Number(changed));
  yield line('`diff`', runs.diff, 'first run', Array(rounds).fill(first));
}
