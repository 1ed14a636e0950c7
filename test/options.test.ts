import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { program } from '../dist/cli/program.js';
import { checkOptions } from '../dist/core/options/schema.js';
import { initConfig, reconcile, showRun } from '../dist/index.js';
import { JOBS } from '../dist/jobs/index.js';
import { parseJobs } from '../dist/schedule/config/load.js';
import { configJsonSchema } from '../dist/schedule/config/schema.js';
import { read } from './docs/sandbox.js';
import { config } from './serve/support.js';
import { scratchFolder } from './support/scratch.js';
import { ordersCsv, shopFolder } from './support/shop.js';

const STORED = { cutoff: '0', timezone: 'UTC', reading: {}, mappings: {} };
const inBundle = (settings: object) => checkOptions(JOBS.reconcile.stored.settings, settings, 'store');
const inEditor = (source: string) =>
  z.fromJSONSchema(JSON.parse(read('dist/daybook.schema.json'))).safeParse(parse(source)).success;

test('every interface has the same limit, and names the option in its own way', async () => {
  const limit = 'a whole number of business days from 0 to 60';
  const line = 'reconcile --orders a.csv --cutoff 2026-02-01 --bank-window 61'.split(' ');
  await expect(program().parseAsync(line, { from: 'user' })).rejects.toThrow(
    `--bank-window cannot be 61\nGive ${limit}.`,
  );
  await expect(reconcile({ orders: [], cutoff: '2026-02-01', bankWindow: 61 })).rejects.toMatchObject({
    message: `\`bankWindow\` cannot be 61\nGive ${limit}.`,
    fault: { code: 'bad_option', option: 'bankWindow' },
  });
  expect(() => parseJobs(config('bankWindow: 61'), 'a.yaml')).toThrow(`:6: jobs.daily.bankWindow: expected ${limit}`);
  expect(() => inBundle({ ...STORED, bankWindow: 61 })).toThrow(limit);
  expect([60, 61].map((days) => inEditor(config(`bankWindow: ${days}`)))).toEqual([true, false]);
});

test('a run stores its defaults, and a bundle that lacks them is given none', async () => {
  const cwd = shopFolder({ 'orders.csv': ordersCsv('o1,USD,1250') });
  const home = join(cwd, 'home');
  const { id } = await reconcile({ cwd, home, orders: 'orders.csv', cutoff: '2026-02-01' });
  const { settings } = await showRun(id, { home });
  expect(settings).toMatchObject({ timezone: 'UTC', bankWindow: 5, policy: { tolerance: {}, graceDays: 0 } });
  expect(inBundle(settings)).toEqual(settings);
  expect(inBundle(STORED)).toEqual(STORED);
});

test('no setting in a bundle can name a file or be unknown', () => {
  expect(() => inBundle({ ...STORED, mappings: { order: 'mapping.yaml' } })).toThrow('as an object');
  expect(() => inBundle({ ...STORED, orders: 'a.csv' })).toThrow('there is no option named "orders"');
});

test('init points editors to the schema in the package, which is current', async () => {
  const written = readFileSync(await initConfig({ config: join(scratchFolder(), 'daybook.yaml') }), 'utf8');
  const [, address] = /^# yaml-language-server: \$schema=(.*)$/m.exec(written);
  expect(JSON.parse(readFileSync(new URL(address), 'utf8'))).toEqual(configJsonSchema());

  const [, example] = /```yaml\n(.*?)```/s.exec(read('docs/guides/schedule.md'));
  const uncommented = written.replace(/^( +)# (?![A-Z])/gm, '$1');
  expect([written, uncommented, example].map(inEditor)).toEqual([true, true, true]);
  expect([config('shedule: "06:00"'), config('threshold: 70')].map(inEditor)).toEqual([false, false]);
});
