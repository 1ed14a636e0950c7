import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { verify } from '../../dist/index.js';
import { ACCEPTANCE, inHome, tamper } from '../audit/homes.js';
import { ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

const FIXTURE = join(ROOT, 'test/fixtures/store-1');
const { seal } = JSON.parse(readFileSync(join(FIXTURE, 'expected.json'), 'utf8'));

function format1Home() {
  const home = scratchFolder({ 'daybook.sqlite': gunzipSync(readFileSync(join(FIXTURE, 'daybook.sqlite.gz'))) });
  cpSync(join(FIXTURE, 'evidence'), join(home, 'evidence'), { recursive: true });
  return home;
}

/** Every row of every table, read without the product. */
function dump(home: string) {
  const store = new Sqlite(join(home, 'daybook.sqlite'));
  const tables = store.prepare("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')").pluck().all();
  const rows = Object.fromEntries(tables.map((table) => [table, store.prepare(`SELECT * FROM ${table}`).all()]));
  const format = store.pragma('user_version', { simple: true });
  store.close();
  return { format, ...rows };
}

test('the migration keeps every file, step, acceptance and seal, and makes the cutoff a column', async () => {
  const home = format1Home();
  const before = dump(home);
  const acceptances = await inHome(home, (opened) => opened.acceptances.list());
  const after = dump(home);

  expect([before.format, after.format]).toEqual([1, 2]);
  expect(after.run_files).toEqual(before.run_files);
  expect(after.all_steps).toEqual(before.run_steps);
  expect(after.seals).toEqual(before.seals);
  const [{ position, series, break_id, facts, accepted_by, reason, run, accepted_at }] = before.acceptances;
  expect(acceptances).toMatchObject([
    { position, series, breakId: break_id, facts, by: accepted_by, reason, run, acceptedAt: accepted_at },
  ]);
  const cutoffs = before.runs.map(({ request }) => Number(JSON.parse(request).settings.cutoff) || null);
  expect(cutoffs.filter(Boolean).length).toBeGreaterThan(1);
  expect(after.runs.map(({ cutoff }) => cutoff)).toEqual(cutoffs);
});

test.each([
  ["kind = 'forget'"],
  [`details = '{"facts":"1"}'`],
  [`details = '{"facts":"0","account":"sales"}'`],
  ["subject = 'order:A-1'"],
])('an acceptance of format 1 no longer matches its seal with %s', async (change) => {
  const home = format1Home();
  await inHome(home, () => {});
  tamper(home, `UPDATE decisions SET ${change}`);
  expect((await verify({ home })).damage).toMatchObject([{ kind: 'decision', subject: '1' }]);
});

test('an acceptance that was removed before the migration stays missing after later decisions', async () => {
  const home = format1Home();
  tamper(home, 'DELETE FROM acceptances');
  await inHome(home, ({ decisions }) => decisions.addAll([{ ...ACCEPTANCE, run: 'any' }]));
  expect((await verify({ home })).damage).toMatchObject([{ problem: 'decision 1 was removed' }]);
});

test('an undo is one more sealed entry, and the log can be read as it was before it', async () => {
  const home = format1Home();
  await inHome(home, ({ acceptances, decisions }) => {
    const [{ position, series, run }] = acceptances.list();
    const undo = { kind: 'undo', series, subject: String(position), details: {}, by: 'finance', reason: 'paid', run };
    const [undone] = decisions.addAll([undo]);
    expect(acceptances.list()).toEqual([]);
    expect(acceptances.list({ before: undone.decidedAt })).toMatchObject([{ position }]);

    const again = { ...undo, kind: 'accept', subject: 'order:A-1', details: { facts: '1' } };
    expect(() => decisions.addAll([again, { ...undo, subject: String(undone.position) }])).toThrow('an undo names');
    expect(() => decisions.addAll([{ ...undo, series: 'name:other' }])).toThrow('an undo names');
    expect(decisions.list().map(({ kind }) => kind)).toEqual(['accept', 'undo']);
  });
  expect(await verify({ home, seals: [seal] })).toMatchObject({ ok: true, checked: { decisions: 2 } });
});

test('a migration that is killed leaves the old store as it was, and the next command completes it', async () => {
  const home = format1Home();
  const before = JSON.stringify(dump(home));
  const preload = join(ROOT, 'test/store/killed-migration.mjs');
  const words = ['--import', preload, join(ROOT, 'dist/cli/main.js'), 'runs', '--home', home];
  for (const KILL_AFTER of ['DROP TABLE acceptances;', 'DROP TABLE run_files;']) {
    expect(spawnSync(process.execPath, words, { env: { ...process.env, KILL_AFTER } }).signal).toBe('SIGKILL');
    expect(statSync(join(home, 'daybook.sqlite-wal')).size).toBeGreaterThan(0);
    expect(JSON.stringify(dump(home))).toBe(before);
  }
  expect(await verify({ home, seals: [seal] })).toMatchObject({ ok: true, checked: { acceptances: 1 } });
});
