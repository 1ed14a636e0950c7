import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addDays } from '../../dist/core/days.js';
import { backfill, listJobs, runNamedJob } from '../../dist/index.js';
import { reconcile } from '../../dist/library/public-jobs.js';
import { listRuns, retryRun, showRun } from '../../dist/library/runs.js';
import { clockAt, daysBetween, weekdayOf } from '../../dist/schedule/calendar.js';
import { tamper } from '../audit/homes.js';
import { daybook, ROOT, tableBytes } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { feed, JANUARY, shop } from './support.js';

test('a job runs from any folder, with its paths, home and zone taken from the file', async () => {
  const { cwd, config, home } = shop(['timezone: Europe/Berlin', 'out: results/{date}', 'format: jsonl']);
  const args = ['run', 'daily', '--config', config, '--cutoff', '2026-02-01', '--json'];
  const { status, stdout } = await daybook(args, { cwd: scratchFolder() });
  expect([status, JSON.parse(stdout).orders]).toEqual([0, 1]);
  expect(existsSync(join(cwd, 'results/2026-02-01/orders.jsonl'))).toBe(true);
  expect(await listRuns({ home })).toMatchObject([{ name: 'daily', cutoff: '2026-01-31T23:00:00Z' }]);
});

test('the other three jobs run by name', async () => {
  const days = daysBetween('2025-10-01', '2026-01-20');
  const cards = days.flatMap((day) => ['debit', 'credit'].map((type) => `${type}${day},${type},1.00,${day},${day}\n`));
  const profile = 'profile: {date: bought, segment: null}';
  const cwd = scratchFolder({
    'cards.csv': `txn_id,card_type,amount,bought,file_date\n${cards.join('')}`,
    'daybook.yaml': `jobs:
      events: {job: normalize, input: ${JSON.stringify(join(ROOT, 'examples/normalize/orders.jsonl'))}, outputDir: "sets/{date}"}
      lag: {job: card-lag, input: cards.csv, threshold: 70, maxAdjustment: 2.5, ${profile}}
      redate: {job: card-redate, input: cards.csv, adjustmentType: count, ${profile}}`,
  });
  const run = async (name: string) =>
    (await runNamedJob(name, { config: join(cwd, 'daybook.yaml'), cutoff: '2026-02-01' })).report;
  expect(await run('events')).toMatchObject({ job: 'normalize', out: join(cwd, 'sets/2026-02-01') });
  expect(await run('lag')).toMatchObject({ job: 'card-lag', settings: { threshold: 70, maxAdjustment: 2.5 } });
  expect(await run('redate')).toMatchObject({ job: 'card-redate', settings: { adjustmentType: 'count' } });
});

test('a backfill gives each local day one run, in order, however often and at once it is repeated', async () => {
  const { config, home } = shop(['timezone: America/New_York']);
  const span = { config, from: '2026-03-07', to: '2026-03-09' };
  await Promise.all([backfill('daily', span), backfill('daily', span)]);
  await backfill('daily', span);
  const cutoffs = (await listRuns({ home })).map(({ cutoff }) => cutoff).reverse();
  expect(cutoffs).toEqual(['2026-03-07T05:00:00Z', '2026-03-08T05:00:00Z', '2026-03-09T04:00:00Z']);
  await backfill('daily', { ...span, again: true });
  expect(await listRuns({ home })).toHaveLength(6);
});

test.each([
  ['2026-02-30', '2026-03-01', 'is not a date'],
  ['2026-02-02', '2026-02-01', 'is after `to: "2026-02-01"`'],
  ['2026-02-01', '2999-01-01', 'has not begun'],
  ['1026-02-01', '2026-02-01', 'at most 3660 days'],
])('a backfill from %s to %s is refused', async (from, to, message) => {
  await expect(backfill('daily', { config: shop().config, from, to })).rejects.toThrow(message);
});

test('an older day does not replace the newest result in a folder without a date', async () => {
  const { cwd, config } = shop(['out: latest'], JANUARY);
  await runNamedJob('daily', { config, cutoff: '2026-01-20' });
  const newest = tableBytes(join(cwd, 'latest'));
  await backfill('daily', { config, from: '2026-01-10', to: '2026-01-10' });
  expect(tableBytes(join(cwd, 'latest'))).toEqual(newest);

  const cancelled = runNamedJob('daily', { config, cutoff: '2026-01-20', signal: AbortSignal.abort() });
  await expect(cancelled).rejects.toThrow(/cancel/i);
  await backfill('daily', { config, from: '2026-01-11', to: '2026-01-11' });
  expect(tableBytes(join(cwd, 'latest'))).toEqual(newest);
});

test('a day without its expected file does not run, and a backfill makes it up', async () => {
  const { cwd, config } = shop([
    'out: results/{date}',
    'expect:',
    '  - done/{yesterday}*',
    '  - {path: bank.csv, on: mon}',
  ]);
  writeFiles(cwd, { 'done/2026-01-31.csv': '', 'done/2026-01-31.csv.part': 'half' });
  const { status, stderr } = await daybook(['run', 'daily', '--cutoff', '2026-02-01'], { cwd });
  expect([status, stderr]).toEqual([3, expect.stringContaining('done/2026-01-31* has not arrived')]);
  expect(existsSync(join(cwd, 'results'))).toBe(false);

  writeFiles(cwd, { 'done/2026-01-31.csv': 'x', 'done/2026-02-01.csv': 'x' });
  const days = await backfill('daily', { config, from: '2026-02-01', to: '2026-02-02' });
  expect(days).toMatchObject([
    { status: 'completed' },
    { status: 'missed', problem: expect.stringContaining('bank.csv') },
  ]);
  expect(readdirSync(join(cwd, 'results'))).toEqual(['2026-02-01']);
});

test('a run waits for a file that arrives before the deadline', async () => {
  // A zone in which the deadline is hours away, whenever the test runs.
  const timezone = ['UTC', 'Asia/Tokyo'].find((zone) => clockAt(Date.now(), zone).slice(11) < '22:00');
  const { cwd, config } = shop([`timezone: ${timezone}`, 'expect: captures.csv', 'waitUntil: "23:59"']);
  rmSync(join(cwd, 'captures.csv'));
  const onNotice = () => writeFiles(cwd, { 'captures.csv': feed('capture', ['2020-01-01']) });
  expect(await runNamedJob('daily', { config, onNotice })).toMatchObject({ status: 'completed' });
});

const weekdays = daysBetween('2026-01-05', '2026-01-16').filter((day) => !['sat', 'sun'].includes(weekdayOf(day)));

test.each([
  ['a daily feed that goes on', JANUARY, 0, [], null],
  ['a daily feed that misses a day', JANUARY, 1, [], 'in the day before'],
  ['a weekday feed on a long weekend', weekdays, 3, [], null],
  ['a weekday feed after it', weekdays, 4, [], 'in the 4 days before'],
  ['a feed within its allowance', JANUARY, 3, ['quietDays: {captures: 3}'], null],
  ['a new feed past its allowance', ['2026-01-10'], 2, ['quietDays: {captures: 1}'], 'in the 2 days before'],
])('silence: %s', async (_name, days, quiet, lines, problem) => {
  const { cwd, config, home } = shop(lines, daysBetween('2026-01-01', '2026-01-31'));
  // Records after the cutoff must not hide a silence before it.
  writeFiles(cwd, { 'captures.csv': feed('capture', [...days, '2026-01-31']) });
  const outcome = await runNamedJob('daily', { config, cutoff: addDays(days.at(-1) as string, quiet + 1) });
  expect(outcome.problem).toEqual(
    problem && `The captures feed is silent: nothing was received ${problem} the cutoff.`,
  );
  expect((await listJobs({ config }))[0]?.days).toMatchObject([{ status: problem ? 'silent' : 'completed' }]);
  const { notices } = await showRun('latest', { home });
  expect(notices.filter((notice) => notice.includes('silent'))).toEqual(problem ? [outcome.problem] : []);
});

test('a busy feed does not hide a processor that has stopped', async () => {
  const { cwd, config } = shop(['input: stripe.csv'], JANUARY);
  const header = 'balance_transaction_id,reporting_category,gross,fee,net,currency,created_utc,source_id,order_id\n';
  const rows = JANUARY.slice(0, 10).map(
    (day) => `txn_${day},charge,1.00,0,1.00,usd,${day} 10:00:00,ch_${day},o${day}\n`,
  );
  writeFiles(cwd, { 'stripe.csv': header + rows.join('') });
  const { problem } = await runNamedJob('daily', { config, cutoff: '2026-01-21' });
  expect(problem).toBe(
    'The captures feed from stripe is silent: nothing was received in the 10 days before the cutoff.',
  );
});

test('a day that is retried by hand is still marked as silent, in its report too', async () => {
  const { cwd, config, home } = shop(['out: results'], JANUARY.slice(0, 10));
  const stop = new AbortController();
  const options = { config, cutoff: '2026-01-21', signal: stop.signal, onStart: () => stop.abort() };
  await expect(runNamedJob('daily', options)).rejects.toThrow(/cancel/i);
  await retryRun('latest', { home });
  expect((await listJobs({ config }))[0]?.days).toMatchObject([{ status: 'silent' }]);
  expect(readFileSync(join(cwd, 'results', 'report.html'), 'utf8')).toContain('The captures feed is silent');
});

test('a day that was killed shows as failed, and has a result once its run is retried', async () => {
  const { config, home } = shop([]);
  const stop = new AbortController();
  const options = { config, cutoff: '2026-02-01', signal: stop.signal, onStart: () => stop.abort() };
  await expect(runNamedJob('daily', options)).rejects.toThrow(/cancel/i);
  tamper(home, "UPDATE job_days SET status = 'running', problem = NULL");
  expect((await listJobs({ config }))[0]?.days).toMatchObject([{ status: 'failed' }]);

  const { id } = await retryRun('latest', { home });
  const days = await backfill('daily', { config, from: '2026-02-01', to: '2026-02-01' });
  expect(days).toMatchObject([{ status: 'completed', run: id }]);
});

test('the library refuses an allowance for a feed that does not exist', async () => {
  const run = reconcile({ orders: [], cutoff: '2026-01-01', quietDays: { refund: 3 } });
  await expect(run).rejects.toThrow('there is no option named "quietDays.refund"');
});
