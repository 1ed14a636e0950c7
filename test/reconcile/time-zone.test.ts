import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cutoffInZone } from '../../dist/core/time.js';
import { inspect } from '../../dist/index.js';
import { bank, itemized, lines, orders, runIn, runOn } from '../exports/support.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

const dated = (times: Record<string, string>) =>
  orders() +
  Object.entries(times)
    .map(([id, time]) => `${id},EUR,1000,${time},${time}\n`)
    .join('');

const FILES = { 'o.csv': dated({ late: '2026-01-31 23:30', first: '2026-02-01', utc: '2026-01-31T23:30:00Z' }) };

test("times that state no zone are in the run's, unless an option or a mapping names another", async () => {
  const cwd = scratchFolder(FILES);
  const january = async (options) =>
    lines((await runIn(cwd, { orders: 'o.csv', cutoff: '2026-02-01', ...options })).orders, 'order_id');
  expect(await january({ timezone: 'Europe/Berlin' })).toEqual(['late']);
  expect(await january({ timezone: 'America/New_York' })).toEqual(['late', 'utc']);
  expect(await january({ timezone: 'Europe/Berlin', reading: { inputTimezone: 'UTC' } })).toEqual([]);
  expect(await january({ timezone: 'Europe/Berlin', mappings: { orders: { timezone: 'UTC' } } })).toEqual([]);

  const { rows } = await inspect('o.csv', { cwd, timezone: 'Europe/Berlin', rows: 1 });
  expect(rows).toEqual([['late', 'EUR', '1000', '2026-01-31T22:30:00Z', '2026-01-31T22:30:00Z']]);
});

test("an export's times in UTC and a statement's days stay what they are, and the run stores the zone", async () => {
  const files = {
    'stripe.csv': itemized('txn_1,2026-01-02 10:00:00,charge,ch_1,ch_1,a,eur,10.00,0,10.00,po_1,2026-01-05 00:00:00'),
    'bank.csv': bank('2026-01-05,STRIPE po_1,10.00,EUR'),
  };
  const { run, ledger, deposits } = await runOn(files, { timezone: 'Asia/Tokyo' });
  const inUtc = await runOn(files);
  expect(ledger).toEqual(inUtc.ledger);
  expect(deposits).toEqual(inUtc.deposits);
  expect(run.settings).toMatchObject({ reading: { inputTimezone: 'Asia/Tokyo' } });
});

test.each([
  ['2026-01-31T23:00:00Z', 'Europe/Berlin', '2026-02-01 00:00 Europe/Berlin'],
  ['2026-07-01T04:00:07.000250Z', 'America/New_York', '2026-07-01 00:00:07.000250 America/New_York'],
  ['2026-10-25T00:30:00Z', 'Europe/Berlin', '2026-10-25 02:30 Europe/Berlin (2026-10-25T00:30:00Z)'],
  ['2026-02-01T00:00:00Z', 'UTC', '2026-02-01T00:00:00Z'],
])('%s, given in %s, is shown as %s', (cutoff, zone, shown) => {
  expect(cutoffInZone(cutoff, zone)).toBe(shown);
});

test('a person reads every cutoff in its zone, and a program in UTC', async () => {
  const cwd = scratchFolder({
    ...FILES,
    'daybook.yaml': 'timezone: Europe/Berlin\njobs:\n  daily:\n    job: reconcile\n    orders: o.csv\n    out: out\n',
  });
  const said = async (...args: string[]) => (await daybook(args, { cwd })).stdout;
  await said('run', 'daily', '--cutoff', '2026-01-31', '--engine', 'direct');
  const summary = await said('run', 'daily', '--cutoff', '2026-02-01', '--engine', 'direct');
  const [latest, earlier] = JSON.parse(await said('runs', '--json'));
  expect(latest).toMatchObject({ cutoff: '2026-01-31T23:00:00Z', timezone: 'Europe/Berlin' });

  const page = readFileSync(join(cwd, 'out', 'report.html'), 'utf8');
  for (const text of [summary, page]) {
    expect(text).toMatch(/end of 31 January 2026 \(Europe\/Berlin\).*end of 30 January 2026 \(Europe\/Berlin\)/s);
    expect(text).not.toContain('23:00:00');
  }
  const outputs = [await said('runs'), await said('breaks'), await said('explain', 'late')];
  outputs.push(await said('diff', earlier.id, latest.id), await said('replay', earlier.id, '--cutoff', '2026-02-01'));
  for (const output of outputs) {
    expect(output).toMatch(/2026-02-01 00:00 Europe\/Berlin|end of 31 January 2026 \(Europe\/Berlin\)/);
    expect(output).not.toMatch(/2026-01-3[01]T23:00/);
  }
}, 60_000);

test('a cutoff that was given with an offset alone is shown with that offset', async () => {
  const cwd = scratchFolder(FILES);
  const said = async (...args: string[]) => (await daybook(args, { cwd })).stdout;
  const first = await said(
    'reconcile',
    '--orders',
    'o.csv',
    '--cutoff',
    '2026-02-01T00:00-05:00',
    '--engine',
    'direct',
  );
  for (const output of [first, await said('runs'), await said('breaks'), await said('explain', 'late')]) {
    expect(output).toMatch(/2026-02-01 00:00 -05:00|end of 31 January 2026 \(UTC-05:00\)/);
  }
}, 60_000);
