import { join } from 'node:path';
import { alternate, assertSameRows, line } from '../compare.mjs';
import { firstRun, generate, inProject, node } from '../processes.mjs';

/** 500,000 order events, beside a DuckDB script that skips the strict checks. */
export default async function* normalize({ folder, rounds, seed, scaled }) {
  const [input, out, peer] = ['events.jsonl', 'out', 'peer'].map((name) => join(folder, name));
  generate('generate-events', input, { records: scaled(500_000), seed });
  const runs = await alternate(rounds, {
    duckdb: () => node(inProject('bench/peers/duckdb_floor.mjs'), 'events', input, peer),
    temporal: () => firstRun(folder, ['normalize', '--input', input], { engine: 'temporal' }),
    direct: () => firstRun(folder, ['normalize', '--input', input]),
  });

  // The script lets an invalid record reserve its order id, so it accepts slightly fewer. Those must agree.
  const accepted = (from) => `
    SELECT line_number, order_id, gross_minor FROM '${from}/orders.parquet'
    WHERE line_number IN (SELECT line_number FROM '${peer}/orders.parquet') ORDER BY line_number`;
  await assertSameRows(accepted(out), accepted(peer));
  yield line('Normalize, direct', runs.direct, 'lenient DuckDB script', runs.duckdb);
  yield line('Normalize, embedded Temporal', runs.temporal, 'direct', runs.direct);
}
