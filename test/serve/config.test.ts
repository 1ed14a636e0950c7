import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseJobs } from '../../dist/schedule/config/load.js';
import { initConfig } from '../../dist/schedule/init.js';
import { listJobs } from '../../dist/schedule/named-jobs.js';
import { ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { config } from './support.js';

const parse = (source: string) => parseJobs(source, '/shop/daybook.yaml');

test.each([
  [config('shedule: "06:00"'), ':6: jobs.daily.shedule: no such setting; the settings here are job,'],
  [config('schedule: 25:00'), ':6: jobs.daily.schedule: expected a time of day'],
  [config('timezone: EST'), ':6: jobs.daily.timezone: expected the IANA name'],
  [config('refunds:'), ':6: jobs.daily.refunds.0: it is empty'],
  [config('expect:', '  - a.csv', '  - "{today}.csv"'), ':8: jobs.daily.expect.1.path: the placeholders are'],
  [config('waitUntil: 9:00'), ':6: jobs.daily.waitUntil: there is nothing to wait for'],
  [config('reading:', '  dateOrder: dmy'), ':7: jobs.daily.reading.dateOrder: expected one of day-first'],
  [config('mappings:', '  orders: {colums: {}}'), ':7: jobs.daily.mappings.orders:'],
  [config('tolerance: {JPY: 0.5}'), ':6: jobs.daily.tolerance:'],
  [config('failOn: rejects'), ':6: jobs.daily.failOn.0: expected one of breaks'],
  [config('orders: again.csv'), ':6: this is not YAML: Map keys must be unique'],
  [config('refunds: *.csv'), ':6: *.csv needs quotes'],
  [config('out: {date}'), ':6: jobs.daily.out: put quotes around a path that starts with {'],
  ['jobs:\n  a:\n    job: reconcil\n', ':3: jobs.a.job: expected "job:" with one of'],
  ['jobs:\n  a:\n    job: normalize\n', ':2: jobs.a.input'],
  ['jobs:\n  a:\n    job: reconcile\n', ':2: jobs.a: it has nothing to read'],
  ['jobs:\n  a/b:\n    job: normalize\n    input: a\n', ":2: jobs.a/b: a job's name is"],
  ['', ':1: the file: expected settings'],
])('a fault is named with its line: %#', (source, message) => {
  expect(() => parse(source)).toThrow(`/shop/daybook.yaml${message}`);
});

test('a URL pasted into the file is refused without being repeated', () => {
  const refuse = () => parse(config('webhookEnv: https://hooks.example/SECRET'));
  expect(refuse).toThrow('never the URL');
  expect(refuse).not.toThrow('SECRET');
});

test('values mean what was typed, however the file was saved', () => {
  const source = config('schedule: 6:00', 'keepFiles: yes', 'mappings:', '  orders: {where: {shop: 007, country: NO}}');
  expect(parse(`\ufeff${source.replaceAll('\n', '\r\n')}`)).toMatchObject([
    { schedule: '06:00', keepFiles: true, mappings: { orders: { where: { shop: '007', country: 'NO' } } } },
  ]);
});

test('init writes a valid file, also with every setting uncommented, and never replaces one', async () => {
  const options = { config: join(scratchFolder(), 'daybook.yaml') };
  const written = readFileSync(await initConfig(options), 'utf8');
  expect(await listJobs(options)).toMatchObject([{ name: 'daily', schedule: '06:00', days: [] }]);
  expect(parse(written.replace(/^( +)# (?![A-Z])/gm, '$1'))).toMatchObject([{ waitUntil: '09:00', keepFiles: true }]);
  await expect(initConfig(options)).rejects.toThrow('it exists already');
});

test('the example in the manual is valid', () => {
  const [, example = ''] = /```yaml\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/guides/schedule.md'), 'utf8')) ?? [];
  expect(parse(example).map(({ job }) => job)).toEqual(['reconcile', 'normalize', 'card-lag']);
});
