import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { discreetMessage } from '../../dist/core/failure.js';
import { listJobs, reconcile, runNamedJob, showRun } from '../../dist/index.js';
import { loggedNotices } from '../../dist/runs/logged-notices.js';
import { MIGRATIONS, migrate } from '../../dist/store/migrate.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { ordersCsv } from '../support/shop.js';
import { shop, startWebhook } from './support.js';

const CUSTOMER = 'jane.price@example.com';
const UNDER_CRON = { DAYBOOK_SHOW_CELLS: undefined };
const HEADER = ordersCsv();

/** Each error quotes the customer at the terminal. */
const BAD_FILES = {
  'cut.csv': `${ordersCsv('o1,USD,1')}${CUSTOMER},USD\n${ordersCsv('o2,USD,1').replace(HEADER, '')}`,
  'headless.csv': `o1,${CUSTOMER},USD\no2,${CUSTOMER},USD\n`,
  'lines.jsonl': `{"order_id": ${CUSTOMER}}\n`,
  'shifted.csv': ordersCsv(...Array.from({ length: 20 }, (_, row) => `o${row},USD,${CUSTOMER}`)),
};

test('a failed day names every bad file, and only its caller sees the cells', async () => {
  const webhook = await startWebhook();
  vi.stubEnv('DAYBOOK_WEBHOOK_URL', webhook.url);
  onTestFinished(() => void vi.unstubAllEnvs());
  const cwd = scratchFolder({ 'daybook.yaml': 'jobs:\n  daily: { job: reconcile, orders: in }\n' });
  writeFiles(join(cwd, 'in'), BAD_FILES);
  const [config, home] = [join(cwd, 'daybook.yaml'), join(cwd, '.daybook')];

  const { fault } = await runNamedJob('daily', { config, cutoff: '2026-02-01' }).catch((error) => error);
  const faults = [fault, ...fault.others].map(({ at, problem }) => [at.file, problem.includes(CUSTOMER)]);
  expect(faults).toEqual(Object.keys(BAD_FILES).map((name) => [`in/${name}`, true]));

  const elsewhere = [
    webhook.messages()[0].text,
    (await listJobs({ config }))[0].days[0].problem,
    (await showRun('latest', { home })).failure?.message,
    (await daybook(['run', 'daily', '--cutoff', '2026-02-01'], { cwd, env: UNDER_CRON })).stderr,
    (await daybook(['reconcile', '--orders', 'in', '--cutoff', '2026-02-01'], { cwd, env: UNDER_CRON })).stderr,
    (await daybook(['retry', 'latest'], { cwd, env: UNDER_CRON })).stderr,
  ];
  for (const text of elsewhere) {
    expect(text).toMatch(
      /cut\.csv:3: [\s\S]*headless\.csv:1: [\s\S]*lines\.jsonl:1: [\s\S]*shifted\.csv:2: column "amount_minor"/,
    );
    expect(text).not.toContain('jane');
  }
  const store = readdirSync(home).filter((name) => name.startsWith('daybook.sqlite'));
  expect(Buffer.concat(store.map((name) => readFileSync(join(home, name)))).includes('jane')).toBe(false);
});

test.each(['direct', 'temporal'] as const)('bad files in different batches are all described (%s)', async (engine) => {
  // The empty files fill the first batch.
  const padding = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`in/m${index}.csv`, HEADER]));
  const bad = BAD_FILES['cut.csv'];
  const cwd = scratchFolder({ 'in/a.csv': bad, 'in/b.csv': `${bad}\n`, ...padding, 'in/z.csv': `${bad}\n\n` });
  const home = join(cwd, 'home');
  const error = await reconcile({ cwd, home, engine, orders: 'in', cutoff: '2026-02-01' }).catch((thrown) => thrown);
  const filesIn = (text: string) => text.match(/^in\/\w+/gm);
  expect([error.name, filesIn(error.message), error.message.split(CUSTOMER).length]).toEqual([
    'InputError',
    ['in/a', 'in/b', 'in/z'],
    4,
  ]);
  const { failure } = await showRun('latest', { home });
  expect(filesIn(failure?.message ?? '')).toEqual(['in/a', 'in/b', 'in/z']);
  expect(JSON.stringify(failure)).not.toContain('jane');
});

test('every missing input is named, and past 25 bad files the rest are counted', async () => {
  const cwd = scratchFolder();
  const orders = Array.from({ length: 28 }, (_, index) => `${index}.csv`);
  const { message } = await reconcile({ cwd, home: join(cwd, 'home'), orders, cutoff: '2026-02-01' }).catch(
    (error) => error,
  );
  expect(message.match(/no such file/g)).toHaveLength(25);
  expect(message).toMatch(/\nMore files cannot be used: 3\.$/);
});

test("the log has the place of an unreadable cell, and neither it nor DuckDB's message has the cell", async () => {
  const { cwd, config } = shop();
  writeFiles(cwd, { 'orders.csv': ordersCsv('o1,USD,1', `o2,USD,${CUSTOMER}`) });
  const { report } = await runNamedJob('daily', { config, cutoff: '2026-02-01' });
  expect(report.notices.join()).toContain(CUSTOMER);
  const logged = loggedNotices(report).join('\n');
  expect(logged).toContain('orders.csv:3: amount_minor "…" cannot be read');
  expect(logged).not.toContain('jane');
  expect(discreetMessage(new Error(`Conversion Error: Could not convert string '${CUSTOMER}'`))).not.toContain('jane');
});

test.each(['run daily', 'reconcile --orders orders.csv'])(
  'under cron, %s gives every note and no cell',
  async (command) => {
    const { cwd } = shop();
    const rows = ordersCsv('o1,USD,1', `o2,USD,${CUSTOMER}`, '1001.0,USD,1', 'o3,USD,1');
    writeFiles(cwd, { 'orders.csv': rows.trimEnd().slice(0, -'T00:00:00Z'.length - 1) });
    const { stdout, stderr } = await daybook([...command.split(' '), '--cutoff', '2026-02-01'], {
      cwd,
      env: UNDER_CRON,
    });
    expect(stdout).toContain('orders.csv:3: amount_minor "…" cannot be read');
    expect(stdout).toContain('orders.csv: line 5 was left out');
    expect(stdout).toContain('added decimals to 1 id in column "order_id", such as "…" on line 4');
    expect(stdout + stderr).not.toContain('jane');
  },
);

test('the failed days of a format 1 store lose the rows that they quote', () => {
  const store = new Sqlite(':memory:');
  onTestFinished(() => void store.close());
  migrate(store, MIGRATIONS.slice(0, 1));
  const failure = JSON.stringify({ fault: { at: { file: 'shop.csv', line: 3 } } });
  store.exec(`
    INSERT INTO runs (id, job, series, request, version, engine, owner, status, failure, started_at)
    VALUES ('abc', 'reconcile', 'name:daily', '{}', '0.1.0', 'direct', '', 'failed', '${failure}', 0);
    INSERT INTO job_days (job, cutoff, status, run, problem, changed_at) VALUES
      ('daily', 1, 'failed', 'abc', '${CUSTOMER}', 0), ('daily', 2, 'failed', 'pruned', '${CUSTOMER}', 0),
      ('daily', 3, 'missed', NULL, 'A file has not arrived.', 0)`);
  migrate(store);
  expect(store.prepare('SELECT problem FROM job_days ORDER BY cutoff').pluck().all()).toEqual([
    'shop.csv:3: the run failed; "daybook show abc" has the cause',
    'The run failed.',
    'A file has not arrived.',
  ]);
});
