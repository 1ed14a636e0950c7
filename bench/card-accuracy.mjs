#!/usr/bin/env node
// Measures both card jobs against what a synthetic feed's generator knows to be true.
// Usage: node bench/card-accuracy.mjs [--rows 2000000] [--seed 2]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { DuckDBInstance } from '@duckdb/node-api';
import { cardLag, cardRedate } from '../dist/index.js';

const GENERATOR = fileURLToPath(new URL('workloads/generate-card.mjs', import.meta.url));
const LAG_SPANS = [
  [0, 0],
  [1, 1],
  [2, 6],
  [7, 13],
  [14, 28],
];

const { values: flags } = parseArgs({
  options: { rows: { type: 'string', default: '2000000' }, seed: { type: 'string', default: '2' } },
});

/** The absolute errors of daily totals, summed, as a share of the true totals. */
async function errorOf(connection, days, where) {
  const share = (column) => `printf('%.1f%%', 100 * sum(abs(${column} - truth)) / sum(truth))`;
  const result = await connection.runAndReadAll(
    `SELECT ${share('before')}, ${share('after')} FROM (${days}) WHERE ${where}`,
  );
  return result.getRows()[0];
}

/** The truth is each day's total once every row has arrived. */
const lagDays = (out) => `
  WITH seen AS (
    SELECT date::DATE AS date, sum(amount::DOUBLE) AS before, sum(amount::DOUBLE * lag_adjustment) AS after
    FROM '${out}/transactions.parquet' WHERE txn_type = 'debit' GROUP BY ALL
  )
  SELECT max(date) OVER () - date AS lag, amount AS truth, coalesce(before, 0) AS before, coalesce(after, 0) AS after
  FROM 'truth.csv' LEFT JOIN seen USING (date)`;

/** The truth is each day's debit card total by day of purchase. */
const redateDays = (out, measure) => `
  WITH dated AS (
    SELECT unnest([true_date::DATE, date_raw::DATE, date]) AS day, unnest(['truth', 'before', 'after']) AS side,
      ${measure} AS weight
    FROM '${out}/transactions.parquet' WHERE source = 'bank'
  )
  SELECT day, ${['truth', 'before', 'after'].map((side) => `sum(if(side = '${side}', weight, 0)) AS ${side}`).join(', ')}
  FROM dated GROUP BY day`;

async function measure() {
  execFileSync(process.execPath, [
    GENERATOR,
    'cards.csv',
    '--truth',
    'truth.csv',
    '--rows',
    flags.rows,
    '--seed',
    flags.seed,
  ]);
  const connection = await (await DuckDBInstance.create(':memory:')).connect();
  const job = { input: 'cards.csv', dataset: 'skywalker', home: 'home', engine: 'direct', format: 'parquet' };
  const table = [
    ['Job', 'Daily totals', 'Error before', 'Error after'],
    ['---', '---', '---:', '---:'],
  ];

  await cardLag({ ...job, out: 'lag' });
  for (const [from, to] of LAG_SPANS) {
    const label = `amounts at lag ${from === to ? from : `${from} to ${to}`}`;
    table.push(['`lag`', label, ...(await errorOf(connection, lagDays('lag'), `lag BETWEEN ${from} AND ${to}`))]);
  }

  for (const [adjustmentType, label, weight] of [
    ['revenue', 'amounts', 'amount::DOUBLE'],
    ['count', 'rows', '1'],
  ]) {
    await cardRedate({ ...job, adjustmentType, out: adjustmentType });
    const errors = await errorOf(connection, redateDays(adjustmentType, weight), 'true');
    table.push([`\`redate\` by ${adjustmentType}`, `debit card ${label}, all days`, ...errors]);
  }
  return table;
}

const folder = mkdtempSync(join(tmpdir(), 'daybook-accuracy-'));
process.chdir(folder);
try {
  for (const row of await measure()) console.log(`| ${row.join(' | ')} |`);
} finally {
  process.chdir(tmpdir());
  rmSync(folder, { recursive: true, force: true });
}
