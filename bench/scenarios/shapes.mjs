import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { alternate, assertSameReconciliation, query, TABLES } from '../compare.mjs';
import { firstRun } from '../interfaces.mjs';
import { duckDbScript, pathsIn, remove } from '../processes.mjs';
import { line } from '../report.mjs';
import { saveSheets } from '../workbook-tables.mjs';
import { FEEDS, reconciliationOf } from '../workloads/index.mjs';
import { split, writeWorkbook } from '../workloads/reshape.mjs';

const rowsIn = (path) => `read_csv('${path}', types = {posted_at: 'TIMESTAMP', received_at: 'TIMESTAMP'})`;
const copy =
  (options, columns = '*') =>
  (csv, target) =>
    query(`COPY (SELECT ${columns} FROM ${rowsIn(csv)}) TO '${target}' (${options})`);
const NOTES = Array.from({ length: 194 }, (_, n) => `'note ' || (amount_minor + ${n}) % 1000 AS note_${n}`);

/**
 * `rows` rewrites the usual feeds, and `files` cuts each up. The script reads the result as plain CSV, and daybook as
 * `saved` writes it. `times` is a multiple of 1M orders.
 */
const SHAPES = {
  'Tiny: 100 rows a feed': { rows: (from) => `FROM ${from} LIMIT 100` },
  'One file a feed': {},
  '10,000 files, direct': { files: 3333 },
  '10,000 files, embedded Temporal': { files: 3333, flags: { engine: 'temporal' } },
  'JSONL in': { saved: copy('FORMAT json') },
  'Parquet in': { saved: copy('FORMAT parquet') },
  'XLSX in, 100,000 orders': { saved: writeWorkbook, times: 0.1 },
  'Semicolons, CRLF and day-first dates in': {
    saved: copy("FORMAT csv, DELIMITER ';', NEW_LINE '\\r\\n', TIMESTAMPFORMAT '%d.%m.%Y %H:%M:%S'"),
  },
  '200 columns in, 30,000 orders': {
    saved: copy('FORMAT csv', `*, ${NOTES}`),
    flags: Object.fromEntries(FEEDS.map((feed) => [`${feed}-mapping`, 'ignore=others'])),
    times: 0.03,
  },
  'CSV out': { format: 'csv' },
  'JSONL out': { format: 'jsonl' },
  'XLSX out': { format: 'xlsx' },
  'SQLite out': { format: 'sqlite' },
  'One order with all the captures of 1M': {
    rows: (from, feed, anOrder) =>
      `SELECT * ${feed === 'captures' ? `REPLACE ('${anOrder}' AS order_id)` : ''} FROM ${from}`,
    times: 1,
  },
  'No captures: every order is a break': { rows: (from, feed) => `FROM ${from} WHERE ${feed !== 'captures'}` },
  'Half the rows invalid': {
    rows: (from) => `SELECT * REPLACE (amount_minor * (amount_minor % 2) AS amount_minor) FROM ${from}`,
  },
  'Every row five times': { rows: (from) => `SELECT feed.* FROM ${from} AS feed, range(5)` },
  'Ids of 200 characters': {
    rows: (from) =>
      `SELECT COLUMNS('_id$') || repeat('-x', 90), currency, amount_minor, posted_at, received_at FROM ${from}`,
  },
};

export const section = {
  title: 'Unusual shapes',
  about: `First runs on 300,000 orders. The script always reads plain CSV. It writes CSV in place of XLSX and SQLite, and for
    SQLite only the numbers of rows are compared.`,
};

export default async function* shapes({ folder, rounds, scaled, workloads, isWanted }) {
  const [plain, saved, out, peer] = pathsIn(folder, 'plain', 'saved', 'out', 'peer');
  for (const [name, shape] of Object.entries(SHAPES)) {
    if (!isWanted(name)) continue;
    const { times = 0.3, format = 'parquet', files, flags } = shape;
    const usual = workloads.orders(times);
    await writeFeeds({ ...shape, files: files && scaled(files) }, usual, { plain, saved });

    const peerFormat = ['xlsx', 'sqlite'].includes(format) ? 'csv' : format;
    const runs = await alternate(rounds, {
      duckdb: () => duckDbScript(reconciliationOf(plain, usual.cutoff), peer, peerFormat),
      daybook: () =>
        firstRun(folder, reconciliationOf(shape.saved ? saved : plain, usual.cutoff), { format, ...flags }),
    });
    if (format === 'xlsx') await saveSheets(join(out, 'daybook.xlsx'), TABLES, out);
    if (format === 'sqlite') await assertSameCounts(JSON.parse(runs.daybook[0].stdout), peer);
    else await assertSameReconciliation(out, peer, peerFormat);
    yield line(name, runs.daybook, 'DuckDB script', runs.duckdb);
  }
}

async function writeFeeds({ rows = (from) => `FROM ${from}`, files, saved }, usual, folders) {
  const [[anOrder]] = await query(`SELECT order_id FROM ${rowsIn(`${usual.orders}/*.csv`)} LIMIT 1`);
  remove(folders.plain, folders.saved);
  for (const feed of FEEDS) {
    for (const folder of Object.values(folders)) mkdirSync(join(folder, feed), { recursive: true });
    const csv = join(folders.plain, feed, 'all.csv');
    const selected = rows(rowsIn(`${usual[feed]}/*.csv`), feed, anOrder);
    await query(`COPY (${selected}) TO '${csv}' (TIMESTAMPFORMAT '%Y-%m-%dT%H:%M:%SZ')`);
    // daybook tells a file's format by its content.
    await saved?.(csv, join(folders.saved, feed, 'all.csv'));
    if (!files) continue;
    split(csv, join(folders.plain, feed), files);
    remove(csv);
  }
}

async function assertSameCounts(counts, peer) {
  for (const table of TABLES) {
    const [[rows]] = await query(`SELECT count(*) FROM '${peer}/${table}.csv'`);
    assert.equal(counts[table], Number(rows), table);
  }
}
