import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';

/** The tables that the scripts write too. */
export const TABLES = ['orders', 'ledger', 'exceptions', 'accounting'];

/** Runs the sides in turn, round after round, so that a slow spell of the machine falls on all of them. */
export async function alternate(rounds, sides) {
  const runs = Object.fromEntries(Object.keys(sides).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, side] of Object.entries(sides)) runs[name].push(await side(round));
  }
  return runs;
}

export async function query(text) {
  const instance = await DuckDBInstance.create(':memory:');
  const connection = await instance.connect();
  await connection.run("SET TimeZone = 'UTC'");
  const rows = (await connection.runAndReadAll(text)).getRowsJS();
  connection.closeSync();
  instance.closeSync();
  return rows;
}

/** Throws unless two queries give the same rows in the same order. No ratio is reported without it. */
export async function assertSameRows(ours, theirs) {
  const numbered = (rows) => `SELECT row_number() OVER (), * FROM (${rows})`;
  const [[differing, total]] = await query(`
    WITH ours AS (${numbered(ours)}), theirs AS (${numbered(theirs)})
    SELECT (SELECT count(*) FROM ((FROM ours EXCEPT FROM theirs) UNION ALL (FROM theirs EXCEPT FROM ours))),
      (SELECT count(*) FROM ours)`);
  if (differing > 0n || total === 0n) throw new Error(`${differing} of ${total} rows differ:\n${ours}\n${theirs}`);
}

/** The hashes of the tables in an output folder, apart from `breaks`, which depends on the job's earlier runs. */
export function tableHashes(out) {
  const tables = readFileSync(join(out, '.daybook.sha256'), 'utf8').match(/^.*\.parquet$/gm);
  return tables.filter((line) => !line.endsWith(' breaks.parquet'));
}

export async function assertSameReconciliation(ours, theirs, format = 'parquet') {
  // Text formats spell times differently.
  const rowsIn = (folder, table) => {
    const times = format !== 'parquet' && /ledger|exceptions/.test(table);
    const replaced = 'REPLACE (posted_at::TIMESTAMP AS posted_at, received_at::TIMESTAMP AS received_at)';
    return `SELECT * ${times ? replaced : ''} FROM '${folder}/${table}.${format}'`;
  };
  for (const table of TABLES) {
    await assertSameRows(rowsIn(ours, table), rowsIn(theirs, table));
  }
}
