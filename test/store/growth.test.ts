import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prune, reconcile, showRun, verify } from '../../dist/index.js';
import { inHome } from '../audit/homes.js';
import { scratchFolder } from '../support/scratch.js';

const ORDERS = 'order_id,currency,amount_minor,posted_at,received_at\n';
const order = (id: string) => `${id},EUR,100,2026-01-01T00:00:00Z,2026-01-01T00:00:00Z\n`;
const REQUEST = { job: 'reconcile', cwd: '/', inputs: [], settings: {}, full: false };
const file = (role: string, name: string, sha256 = name) => ({ role, name, path: `/${name}`, sha256, bytes: 1 });
const count = (store, table: string) => store.get(`SELECT count(*) AS n FROM ${table}`).n;

function record(home, files) {
  const run = home.runs.start(REQUEST, 'direct');
  home.store.transaction(() => home.manifests.record(run, files, []));
  return run;
}

test('a day adds the same few rows to the manifests, however many days came before', () =>
  inHome(scratchFolder(), (home) => {
    const added = [];
    for (let today = 1; today <= 40; today++) {
      const before = count(home.store, 'files') + count(home.store, 'file_spans');
      const daily = (role: string) => Array.from({ length: today }, (_, day) => file(role, `${role}/${day}.csv`));
      record(home, [...daily('order'), file('order', 'growing.csv', String(today)), ...daily('capture')]);
      added.push(count(home.store, 'files') + count(home.store, 'file_spans') - before);
    }
    expect(new Set(added.slice(1))).toEqual(new Set([7]));
  }));

test('each run lists just the files that it was given, whatever other runs came and went', () =>
  inHome(scratchFolder(), (home) => {
    const anyFile = fc.tuple(fc.constantFrom(...'abcdef'), fc.constantFrom(...'01'));
    const steps = fc.array(fc.tuple(fc.array(anyFile), fc.boolean()), { maxLength: 8 });
    fc.assert(
      fc.property(steps, fc.nat(4), fc.nat(9), (lists, from, to) => {
        const expected = new Map();
        for (const [list, isRemoved] of lists) {
          const files = list.map(([name, version], position) => ({ ...file('order', name, version), position }));
          const run = record(home, files);
          if (isRemoved) home.runs.remove(run);
          else expected.set(run, files);
          home.manifests.removeUnlisted();
        }
        for (const [run, files] of expected) {
          expect(home.manifests.files(run)).toEqual(files);
          expect(home.manifests.files(run, { from, to })).toEqual(files.slice(from, to));
          home.runs.remove(run);
        }
        home.manifests.removeUnlisted();
        expect(count(home.store, 'files')).toBe(0);
      }),
      { seed: 2, numRuns: 60 },
    );
  }));

test('reused parse steps are shared between runs, and still shown, sealed and pruned', async () => {
  const cwd = scratchFolder({ 'in/0.csv': ORDERS + order('first') });
  const home = join(cwd, 'home');
  const runs = [];
  const rows = [];
  for (let day = 1; day <= 5; day++) {
    writeFileSync(join(cwd, `in/${day}.csv`), ORDERS);
    appendFileSync(join(cwd, `in/${day}.csv`), order(`day-${day}`));
    if (day === 5) rmSync(join(cwd, 'in/0.csv'));
    runs.push(await reconcile({ cwd, home, orders: 'in', cutoff: `2026-01-0${day + 1}` }));
    const tables = ["run_steps WHERE name = 'parse'", 'parses', 'parse_spans'];
    rows.push(await inHome(home, ({ store }) => tables.map((table) => count(store, table))));
  }
  expect(rows[3]).toEqual([5, 4, 3]);
  const parses = (await showRun(runs[3].id, { home })).steps.filter(({ name }) => name === 'parse');
  expect(parses.map(({ item, reused }) => [item, reused])).toEqual(
    [0, 1, 2, 3, 4].map((day) => [`in/${day}.csv`, day < 4]),
  );

  await prune({ home, keepLast: 1 });
  expect((await verify({ home })).damage).toEqual([]);
  const names = await inHome(home, ({ store }) => store.column('SELECT name FROM files UNION SELECT item FROM parses'));
  expect(names).toEqual([1, 2, 3, 4, 5].map((day) => `in/${day}.csv`));
});
