import { join } from 'node:path';
import { alternate, line, query } from '../compare.mjs';
import { daybook, firstRun, generate, inProject, node, reconcileArgs } from '../processes.mjs';

/** The auditor's commands on 1M orders. `replay` and `verify` check themselves: a difference exits 3. */
export default async function* audit({ folder, rounds, seed, scaled }) {
  const [input, home, out] = ['input', 'home', 'out'].map((name) => join(folder, name));
  const cutoff = generate('generate', input, { orders: scaled(1_000_000), seed });
  const inHome = (...args) => daybook(...args, '--home', home);

  const runs = await alternate(rounds, {
    first: () => firstRun(folder, reconcileArgs(input, cutoff)),
    async explain(round) {
      const [[id]] = await query(`SELECT order_id FROM '${out}/orders.parquet' WHERE refund_count > 0 OFFSET ${round}`);
      return inHome('explain', id);
    },
    replay: () => inHome('replay', 'latest'),
    verify: () => inHome('verify'),
    hash: () => node(inProject('bench/peers/hash_files.mjs'), join(home, 'evidence'), join(home, 'daybook.sqlite')),
  });
  yield line('`explain`', runs.explain, 'first run', runs.first);
  yield line('`replay`', runs.replay, 'first run', runs.first);
  yield line('`verify`', runs.verify, 'hashing the store', runs.hash);
}
