import { join } from 'node:path';
import { alternate, assertSameReconciliation, line } from '../compare.mjs';
import {
  daybook,
  duckDbScript,
  firstRun,
  generate,
  inProject,
  node,
  reconcileArgs,
  remove,
  timed,
} from '../processes.mjs';

/** A first run on 1M orders, evidence and checkpoints included, through each interface. */
export default async function* reconcile({ folder, rounds, seed, scaled, python }) {
  const [input, home, out, peer, polars] = ['input', 'home', 'out', 'peer', 'polars'].map((name) => join(folder, name));
  const cutoff = generate('generate', input, { orders: scaled(1_000_000), seed });
  const args = reconcileArgs(input, cutoff);
  const checked = (side) => async (round) => {
    const run = side();
    if (round === 0) await assertSameReconciliation(out, peer);
    return run;
  };

  const runs = await alternate(rounds, {
    duckdb: () => duckDbScript(input, cutoff, peer),
    direct: checked(() => firstRun(folder, args)),
    again: () => daybook(...args, '--home', home, '--engine', 'direct'),
    temporal: checked(() => firstRun(folder, args, { engine: 'temporal' })),
    library: checked(() => {
      remove(home, out);
      return node(inProject('bench/call-library.mjs'), input, cutoff, home, out);
    }),
    ...(python && {
      polars: () =>
        timed(python, [inProject('bench/peers/polars_peer.py'), input, cutoff.slice(0, -1), polars, 'parquet']),
    }),
  });

  yield line('First run, direct', runs.direct, 'DuckDB script', runs.duckdb);
  if (python) {
    await assertSameReconciliation(out, polars);
    yield line('First run, direct', runs.direct, 'Polars script', runs.polars);
  }
  yield line('First run, library', runs.library, 'DuckDB script', runs.duckdb);
  yield line('First run, embedded Temporal', runs.temporal, 'direct', runs.direct);
  yield line('The same command again, no `--out`', runs.again, 'first run', runs.direct);
}
