import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { alternate, query } from '../compare.mjs';
import { firstRun } from '../interfaces.mjs';
import { remove } from '../processes.mjs';
import { line } from '../report.mjs';
import { linesOf, split } from '../workloads/reshape.mjs';

const NOTES = Array.from({ length: 100 }, (_, n) => `right(txn_id, ${1 + (n % 8)}) AS note_${n}`);
const PADDING = `{"note":"${'x'.repeat(64_000)}",`;

const rewritten = (change) => (from, to) => writeFileSync(to, `${change(linesOf(from)).join('\n')}\n`);
const copied = (options, columns) => (from, to) =>
  query(`COPY (SELECT ${columns} FROM read_csv('${from}', all_varchar = true)) TO '${to}' (${options})`);

/** `saved` rewrites the usual input. Unless `otherRows` says so, the tables must have as many rows as the usual ones. */
const eventShapes = (scaled) => ({
  '10,000 files': { saved: (from, to) => split(from, to, scaled(10_000), { hasHeader: false }) },
  'half the records invalid': {
    saved: rewritten((lines) => lines.map((text, index) => (index % 2 ? text.slice(0, 60) : text))),
    otherRows: true,
  },
  '1,000 records of 64 kB': {
    saved: rewritten((lines) => lines.slice(0, scaled(1000)).map((text) => PADDING + text.slice(1))),
    otherRows: true,
  },
  'CSV out': { format: 'csv' },
});

const cardShapes = (scaled) => ({
  '365 files': { saved: (from, to) => split(from, to, scaled(365)) },
  'JSONL in': { saved: copied('FORMAT json', '*') },
  'Parquet in': { saved: copied('FORMAT parquet', '*') },
  '100 more columns': { saved: copied('FORMAT csv', `*, ${NOTES}`) },
  'CSV out': { format: 'csv' },
});

export const section = {
  title: 'Unusual shapes for the other jobs',
  about: 'First runs on 50,000 events and 200,000 card transactions.',
};

export default async function* otherShapes({ folder, rounds, scaled, workloads, isWanted }) {
  const jobs = [
    ['Normalize', workloads.events(0.1), eventShapes(scaled)],
    ['Card lag', workloads.lag(0.1), cardShapes(scaled)],
    ['Card redate', workloads.redate(0.1), cardShapes(scaled)],
  ];
  const reshaped = join(folder, 'input');
  const countsOf = ([{ stdout }]) => ({ ...JSON.parse(stdout), run: undefined });

  for (const [label, job, shapes] of jobs) {
    const { usual } = await alternate(rounds, { usual: () => firstRun(folder, job) });
    for (const [name, { saved, otherRows, format = 'parquet' }] of Object.entries(shapes)) {
      if (!isWanted(`${label}, ${name}`)) continue;
      remove(reshaped);
      await saved?.(job.input, reshaped);
      const input = saved ? reshaped : job.input;
      const { unusual } = await alternate(rounds, { unusual: () => firstRun(folder, job, { input, format }) });
      if (!otherRows) assert.deepEqual(countsOf(unusual), countsOf(usual));
      yield line(`${label}, ${name}`, unusual, 'the usual shape', usual);
    }
  }
}
