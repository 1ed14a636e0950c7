import { alternate, assertSameRows } from '../compare.mjs';
import { firstRun } from '../interfaces.mjs';
import { inProject, node, pathsIn } from '../processes.mjs';
import { slowerLine } from '../report.mjs';

export const section = {
  title: 'Card adjustments',
  about: '2M card transactions, beside DuckDB only copying the file.',
  rounds: 3,
};

export default async function* card({ folder, rounds, workloads }) {
  const [out, peer] = pathsIn(folder, 'out', 'peer');
  const passedThrough = (file) => `SELECT txn_id, merchant, amount FROM '${file}.parquet'`;

  for (const name of ['lag', 'redate']) {
    const job = workloads[name]();
    const runs = await alternate(rounds, {
      copy: () => node(inProject('bench/peers/duckdb_floor.mjs'), 'copy', job.input, peer),
      direct: () => firstRun(folder, job),
    });
    await assertSameRows(passedThrough(`${out}/transactions`), passedThrough(`${peer}/copy`));
    yield slowerLine(`Card ${name}`, runs.direct, 'DuckDB copy', runs.copy);
  }
}
