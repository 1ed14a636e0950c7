import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { alternate, assertSameReconciliation, line, query } from '../compare.mjs';
import { duckDbScript, firstRun, generate, reconcileArgs, remove } from '../processes.mjs';

const FEEDS = ['orders', 'captures', 'refunds'];

/** Each shape rewrites the usual feeds. The script reads the result as plain CSV, and daybook as `options` say. */
const SHAPES = {
  'Tiny: 100 rows a feed': { rows: (from) => `FROM ${from} LIMIT 100` },
  'One file a feed': {},
  '10,000 files': { files: 3333 },
  'JSONL in': { options: 'FORMAT json' },
  'Parquet in': { options: 'FORMAT parquet' },
  'Semicolons, CRLF and day-first dates in': {
    options: "FORMAT csv, DELIMITER ';', NEW_LINE '\\r\\n', TIMESTAMPFORMAT '%d.%m.%Y %H:%M:%S'",
  },
  'CSV out': { format: 'csv' },
  'JSONL out': { format: 'jsonl' },
  'One order with all the captures': {
    rows: (from, feed, anOrder) =>
      `SELECT * ${feed === 'captures' ? `REPLACE ('${anOrder}' AS order_id)` : ''} FROM ${from}`,
  },
  'Half the rows invalid': {
    rows: (from) => `SELECT * REPLACE (amount_minor * (amount_minor % 2) AS amount_minor) FROM ${from}`,
  },
  'Every row five times': { rows: (from) => `SELECT feed.* FROM ${from} AS feed, range(5)` },
  'Ids of 200 characters': {
    rows: (from) =>
      `SELECT COLUMNS('_id$') || repeat('-x', 90), currency, amount_minor, posted_at, received_at FROM ${from}`,
  },
};

/** First runs on 300,000 orders in unusual shapes and formats. */
export default async function* shapes({ folder, rounds, seed, scaled }) {
  const [usual, plain, dressed, out, peer] = ['usual', 'plain', 'dressed', 'out', 'peer'].map((name) =>
    join(folder, name),
  );
  const cutoff = generate('generate', usual, { orders: scaled(300_000), seed });
  const feedIn = (feed) =>
    `read_csv('${usual}/${feed}/*.csv', types = {posted_at: 'TIMESTAMP', received_at: 'TIMESTAMP'})`;
  const [[anOrder]] = await query(`SELECT min(order_id) FROM ${feedIn('orders')}`);

  for (const [name, shape] of Object.entries(SHAPES)) {
    const { rows = (from) => `FROM ${from}`, files, options, format = 'parquet' } = shape;
    remove(plain, dressed);
    for (const feed of FEEDS) {
      const selected = rows(feedIn(feed), feed, anOrder);
      await write(selected, join(plain, feed), "FORMAT csv, TIMESTAMPFORMAT '%Y-%m-%dT%H:%M:%SZ'", files);
      if (options) await write(selected, join(dressed, feed), options);
    }

    const runs = await alternate(rounds, {
      duckdb: () => duckDbScript(plain, cutoff, peer, format),
      daybook: () => firstRun(folder, reconcileArgs(options ? dressed : plain, cutoff), { format }),
    });
    await assertSameReconciliation(out, peer, format);
    yield line(name, runs.daybook, options ? 'DuckDB script on plain CSV' : 'DuckDB script', runs.duckdb);
  }
}

async function write(rows, folder, options, files = 1) {
  mkdirSync(folder, { recursive: true });
  const path = join(folder, 'all.csv');
  await query(`COPY (${rows}) TO '${path}' (${options})`);
  if (files === 1) return;

  const [header, ...lines] = readFileSync(path, 'utf8').trimEnd().split('\n');
  remove(path);
  for (let file = 0; file < files; file++) {
    const [from, to] = [file, file + 1].map((end) => Math.floor((end * lines.length) / files));
    writeFileSync(join(folder, `${file}.csv`), `${[header, ...lines.slice(from, to)].join('\n')}\n`);
  }
}
