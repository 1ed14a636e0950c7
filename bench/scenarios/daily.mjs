import { join } from 'node:path';
import { alternate, assertSameReconciliation } from '../compare.mjs';
import { command, withService } from '../interfaces.mjs';
import { bytesIn, duckDbScript, generate, pathsIn } from '../processes.mjs';
import { line, slowerLine } from '../report.mjs';
import { FEEDS, reconciliationOf } from '../workloads/index.mjs';
import { dailyArrivals } from '../workloads/reshape.mjs';

const DAYS = 90;
const MONTH = 30;
const TIMED_A_ROUND = 3;
const EARLY_DAY = 10;

export const section = {
  title: 'The daily run',
  about:
    'The last days of a 90-day history of 3M orders, each with the day before in the home. The script recomputes everything.',
  rounds: 3,
};

export default async function* daily({ folder, rounds, seed, scaled }) {
  const [all, inbox, home, out, peer] = pathsIn(folder, 'all', 'inbox', 'home', 'out', 'peer');
  generate('generate', all, { orders: scaled(3_000_000), days: DAYS, seed });
  const arrive = dailyArrivals(all, inbox, FEEDS);

  let job;
  function nextDay(options) {
    job = reconciliationOf(inbox, arrive());
    return command(job, { home, ...options });
  }
  const sizes = () => ({ input: bytesIn(inbox), home: bytesIn(home), cache: bytesIn(join(home, 'cache')) });
  for (let day = 1; day < DAYS - MONTH; day++) arrive();
  nextDay();
  const before = sizes();
  // The month's last days are timed, when the home holds layers as one in use does.
  for (let day = 0; day < MONTH - TIMED_A_ROUND * rounds; day++) nextDay();

  const earlyDay = youngJob(all, join(folder, 'young'), EARLY_DAY - Math.floor(rounds / 2));

  const runs = await withService(['worker', '--home', home], 'Worker ready', () =>
    alternate(rounds, {
      served: () => nextDay({ engine: 'temporal' }),
      stored: () => nextDay(),
      again: () => command(job, { home }),
      early: earlyDay,
      written: () => nextDay({ out, format: 'parquet' }),
      duckdb: () => duckDbScript(job, peer),
    }),
  );
  await assertSameReconciliation(out, peer);

  yield line('Daily run, results in the store', runs.stored, 'DuckDB script', runs.duckdb);
  yield line('Daily run, all tables written', runs.written, 'DuckDB script', runs.duckdb);
  yield line('Daily run, on a running Temporal worker', runs.served, 'direct', runs.stored);
  yield slowerLine(`Daily run, near day ${DAYS}`, runs.stored, `near day ${EARLY_DAY}`, runs.early);
  yield line('The same command again', runs.again, 'daily run', runs.stored);
  yield growth(before, sizes());
}

/** Runs the same history's first days in a home of their own. Gives a function that runs the next, from `firstTimed` on. */
function youngJob(all, folder, firstTimed) {
  const [inbox, home] = pathsIn(folder, 'inbox', 'home');
  const arrive = dailyArrivals(all, inbox, FEEDS);
  const nextDay = () => command(reconciliationOf(inbox, arrive()), { home });
  for (let day = 1; day < firstTimed; day++) nextDay();
  return nextDay;
}

function growth(before, after) {
  const added = (part) => (after[part] - before[part]) / (after.input - before.input);
  const store = `${(added('home') - added('cache')).toFixed(2)} bytes for each input byte`;
  return [
    'Growth of the store and its evidence over a month',
    store,
    `its cache: ${added('cache').toFixed(2)} more`,
    '',
  ];
}
