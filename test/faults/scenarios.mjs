// What the faults interrupt. A scenario has
// - `prepare`, which fills its folder once;
// - `run` and `args`, the same work as a call and as a command;
// - `result`, which must be the same after any fault and a repeat as after a clean run;
// - `published`, if it writes a folder that must be whole at every moment.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { cardLag, cardRedate, listRuns, normalize, prune, reconcile } from '../../dist/index.js';
import { alerts } from './alerts.mjs';
import { CLOSING } from './closing.mjs';
import { DECIDING } from './deciding.mjs';
import { contentsOf, copyExample, job, placeIn, tablesIn } from './folder.mjs';
import { PULLING } from './pulling.mjs';

const FORMAT_1 = new URL('../fixtures/store-1/', import.meta.url);
const FEEDS = { orders: 'in/orders.csv', captures: 'in/captures.csv', refunds: 'in/refunds.csv', cutoff: '2026-02-01' };
const SHRINKING = { ...FEEDS, orders: 'in/orders*.csv', name: 'daily' };
const CARDS = { input: 'in/cards.csv', profile: 'in/profile.json' };
const LATE_CAPTURE = 'ch_99,A-1005,USD,100,2026-01-30T09:00:00Z,2026-01-30T09:01:00Z\n';

function writeCards(folder) {
  const date = (day) => new Date(Date.UTC(2025, 9, day)).toISOString().slice(0, 10);
  const rows = Array.from({ length: 300 }, (_, row) => {
    const day = Math.floor(row / 3);
    return `t${row},north,${row % 3 ? 'debit' : 'credit'},${row + 1}.25,${date(day)},${date(day + (row % 4))}\n`;
  });
  mkdirSync(join(folder, 'in'));
  writeFileSync(join(folder, CARDS.input), `txn_id,bank,card_type,amount,date,file_date\n${rows.join('')}`);
  writeFileSync(join(folder, CARDS.profile), '{"segment":"bank"}');
}

/** A file for each capture, so that they are parsed as a pool. */
function scatterCaptures(folder) {
  copyExample('demo', folder);
  const [header, ...rows] = readFileSync(join(folder, FEEDS.captures), 'utf8').trim().split('\n');
  mkdirSync(join(folder, 'in/captures'));
  for (const [index, row] of rows.slice(0, 6).entries()) {
    writeFileSync(join(folder, `in/captures/${index}.csv`), `${header}\n${row}\n`);
  }
}

/** Yesterday's run is in the home and in `out`, and one more file has arrived. */
async function yesterday(folder) {
  copyExample('demo', folder);
  await reconcile({ ...FEEDS, captures: 'in/captures*.csv', ...placeIn(folder) });
  const [header] = readFileSync(join(folder, FEEDS.captures), 'utf8').split('\n');
  writeFileSync(join(folder, 'in/captures-late.csv'), `${header}\n${LATE_CAPTURE}`);
}

/** A named job has lost one file's order already, and another's leaves today. */
async function shrinking(folder) {
  copyExample('demo', folder);
  const [header, first] = readFileSync(join(folder, FEEDS.orders), 'utf8').split('\n');
  for (const letter of 'BC') {
    writeFileSync(join(folder, `in/orders-${letter}.csv`), `${header}\n${first.replace('A-', `${letter}-`)}\n`);
  }
  for (const [letter, cutoff] of Object.entries({ B: '2026-01-30', C: '2026-01-31' })) {
    await reconcile({ ...SHRINKING, cutoff, ...placeIn(folder) });
    rmSync(join(folder, `in/orders-${letter}.csv`));
  }
}

/** The tables, with what the report says is missing. */
function lossesIn(folder) {
  const tables = tablesIn(folder);
  return (
    tables && {
      ...tables,
      missing: readFileSync(join(folder, 'out/report.html'), 'utf8').match(/[\w.-]+: \d+ records? [^<]*/g),
    }
  );
}

/** Two runs to lose and one to keep, which is a layer on one of the lost. */
async function history(folder) {
  await yesterday(folder);
  const orders = 'in/gone.csv';
  writeFileSync(join(folder, orders), readFileSync(join(folder, FEEDS.orders), 'utf8').replaceAll('A-', 'B-'));
  const sameJob = { ...FEEDS, captures: 'in/captures*.csv', ...placeIn(folder) };
  cpSync(join(folder, FEEDS.orders), join(folder, 'in/kept.csv'));
  cpSync(join(folder, orders), join(folder, FEEDS.orders));
  await reconcile({ ...sameJob, full: true });
  cpSync(join(folder, 'in/kept.csv'), join(folder, FEEDS.orders));
  await reconcile(sameJob);
  rmSync(join(folder, 'out'), { recursive: true });
}

/** A home as the first release left it, with layered runs, a prune and an acceptance. */
function copyFormat1(folder) {
  cpSync(new URL('evidence', FORMAT_1), join(folder, 'home/evidence'), { recursive: true });
  writeFileSync(join(folder, 'home/daybook.sqlite'), gunzipSync(readFileSync(new URL('daybook.sqlite.gz', FORMAT_1))));
}

export const SCENARIOS = {
  reconcile: job('reconcile', reconcile, FEEDS, (folder) => copyExample('demo', folder)),
  'small files': job('reconcile', reconcile, { ...FEEDS, captures: 'in/captures' }, scatterCaptures),
  incremental: job('reconcile', reconcile, { ...FEEDS, captures: 'in/captures*.csv' }, yesterday),
  'missing records': { ...job('reconcile', reconcile, SHRINKING, shrinking), published: lossesIn, result: lossesIn },
  settlement: job(
    'reconcile',
    reconcile,
    { input: 'in/downloads', bank: 'in/bank.csv', cutoff: FEEDS.cutoff, format: 'xlsx' },
    (folder) => copyExample('shop', folder),
  ),
  normalize: job('normalize', normalize, { input: 'in/orders.jsonl', format: 'parquet' }, (folder) =>
    copyExample('normalize', folder),
  ),
  'card lag': job('card lag', cardLag, { ...CARDS, format: 'jsonl' }, writeCards),
  'card redate': job('card redate', cardRedate, { ...CARDS, format: 'sqlite' }, writeCards),
  alerts,
  prune: {
    prepare: history,
    args: ['prune', '--keep-last', '1'],
    run: (folder) => prune({ home: join(folder, 'home'), keepLast: 1 }),
    result: contentsOf,
  },
  ...DECIDING,
  ...CLOSING,
  ...PULLING,
  migration: {
    prepare: copyFormat1,
    args: ['runs'],
    run: (folder) => listRuns({ home: join(folder, 'home') }),
    result: contentsOf,
  },
};
