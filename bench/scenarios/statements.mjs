import assert from 'node:assert/strict';
import { alternate, assertSameRows } from '../compare.mjs';
import { daybook, flags, inProject, node, pathsIn, remove } from '../processes.mjs';
import { line } from '../report.mjs';
import { generateStatement } from '../workloads/generate-statement.mjs';

const LINES = 1_000_000;
const PEERS = { camt: 'saxes', csv: 'udsv' };
const TITLES = { camt: 'camt.053', csv: 'CSV' };

export const section = {
  title: 'Bank statements',
  about: 'A year of 1M lines, through the whole command. The npm parser beside it only adds up the amounts.',
};

export default async function* statements({ folder, rounds, scaled }) {
  const [camt, csv, home, out] = pathsIn(folder, 'year.xml', 'year.csv', 'home', 'out');
  const count = scaled(LINES);
  const sum = generateStatement({ camt, csv }, count);
  for (const [format, bank] of Object.entries({ camt, csv })) {
    const ours = () => {
      remove(home, out);
      return daybook(
        'reconcile',
        ...flags({ bank, cutoff: '2026-01-01', engine: 'direct', format: 'parquet', home, out }),
      );
    };
    const peer = () => node(inProject(`bench/peers/${PEERS[format]}_peer.mjs`), bank);
    const runs = await alternate(rounds, { ours, peer });
    assert.equal(Number(runs.peer[0].stdout), sum);
    await assertSameRows(
      `SELECT count(*), sum(amount_minor) FROM '${out}/bank.parquet'`,
      `SELECT ${count}::BIGINT, ${sum}::HUGEINT`,
    );
    yield line(TITLES[format], runs.ours, PEERS[format], runs.peer);
  }
}
