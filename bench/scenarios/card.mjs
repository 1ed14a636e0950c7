import { join } from 'node:path';
import { alternate, assertSameRows, line } from '../compare.mjs';
import { firstRun, generate, inProject, node } from '../processes.mjs';

/** 2M card transactions, beside DuckDB only copying the file to Parquet. */
export default async function* card({ folder, rounds, seed, scaled }) {
  const [input, out, peer] = ['card.csv', 'out', 'peer'].map((name) => join(folder, name));
  generate('generate-card', input, { rows: scaled(2_000_000), seed });
  const passedThrough = (file) => `SELECT txn_id, merchant, amount FROM '${file}.parquet'`;

  for (const job of ['lag', 'redate']) {
    const args = ['card', job, '--input', input, '--dataset', 'skywalker'];
    const runs = await alternate(rounds, {
      copy: () => node(inProject('bench/peers/duckdb_floor.mjs'), 'copy', input, peer),
      temporal: () => firstRun(folder, args, { engine: 'temporal' }),
      direct: () => firstRun(folder, args),
    });
    await assertSameRows(passedThrough(`${out}/transactions`), passedThrough(`${peer}/copy`));
    yield line(`Card ${job}, direct`, runs.direct, 'DuckDB copy', runs.copy);
    yield line(`Card ${job}, embedded Temporal`, runs.temporal, 'direct', runs.direct);
  }
}
