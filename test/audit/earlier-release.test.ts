import { createHash } from 'node:crypto';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { Narrowing } from '../../dist/audit/replay/newer-rules.js';
import { sql } from '../../dist/core/sql.js';
import { bundle, diff, explain, exportRun, listBreaks, query, reconcile, replay, verify } from '../../dist/index.js';
import { ruleHistory } from '../../dist/reconcile/audit/rule-history.js';
import { RULE_CHANGES } from '../../dist/reconcile/rules/changes.js';
import { versionOf } from '../../dist/reconcile/rules/versions.js';
import { apiAt, send } from '../console/support.js';
import { startServe } from '../serve/support.js';
import { daybook, ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { damageCheckpoint, fixtureHome, inHome } from './homes.js';

const FIXTURE = join(ROOT, 'test/fixtures/exports-0.1.0');
const { seal, runs } = JSON.parse(readFileSync(join(FIXTURE, 'expected.json'), 'utf8'));
const { first, layered, adyen } = runs;

async function expectAsReleased(home: string, { id, hashes, breaks }) {
  const out = join(scratchFolder(), 'out');
  await exportRun(id, { home, out });
  const hashOf = (name: string) =>
    createHash('sha256')
      .update(readFileSync(join(out, name)))
      .digest('hex');
  expect(Object.fromEntries(Object.keys(hashes).map((name) => [name, hashOf(name)]))).toEqual(hashes);
  const listed = (await listBreaks({ home, run: id })).breaks;
  expect(listed.map((each) => `${each.id} ${each.kind} ${each.change} ${each.standing}`).sort()).toEqual(breaks);
}

test('runs of 0.1.0 export the bytes and list the breaks that they did then', async () => {
  const home = fixtureHome(FIXTURE);
  expect(await verify({ home, seals: [seal] })).toMatchObject({ ok: true });
  for (const run of [first, layered, adyen]) await expectAsReleased(home, run);
});

test('they are explained, compared and queried as they were sealed', async () => {
  const home = fixtureHome(FIXTURE);
  const statusOf = async (id: string) => (await explain(id, { home, run: layered.id })).orders[0]?.status;
  expect(await statusOf('7001002')).toBe('unpaid');
  expect(await statusOf('7001003')).toBe('fully_refunded');
  for (const id of ['7001001', '7001004', 'ch_05', 'po_0109', 'po_0120']) {
    expect(inspect(await explain(id, { home, run: layered.id }), { depth: null })).toMatch(/file: 'downloads\//);
  }
  expect((await explain('A-1', { home, run: adyen.id })).orders[0].status).toBe('paid');
  expect((await diff(first.id, layered.id, { home })).orders.map(({ order_id }) => order_id)).toEqual([
    '7001007',
    '7001008',
  ]);
  const { rows } = await query('SELECT count(*) AS rows FROM ledger', { home, run: layered.id });
  expect(rows).toEqual([{ rows: 16n }]);
});

test('a new run builds on none of them, keeps their acceptance, and compares its breaks with theirs', async () => {
  const home = fixtureHome(FIXTURE);
  const cwd = scratchFolder();
  cpSync(join(FIXTURE, 'inputs'), cwd, { recursive: true });
  const run = await reconcile({ cwd, home, name: 'shop', input: 'downloads', bank: 'bank.csv', cutoff: '2026-02-02' });
  expect(run.summary.breaks.comparedWith).toBe('2026-02-01T00:00:00Z');
  expect(await inHome(home, ({ steps }) => steps.checkpoint(run.id, 'aggregate').facts.below)).toEqual([]);

  const breakOf = async (id: string, options = {}) =>
    (await listBreaks({ home, run: run.id, ...options })).breaks.find((each) => each.id === id);
  expect(await breakOf('order:7001002', { change: ['resolved'] })).toMatchObject({ kind: 'unpaid' });
  expect(await breakOf('order:7001008', { standing: ['not_due'] })).toMatchObject({ change: 'persisting' });
  expect(await breakOf('order:7001005', { standing: ['accepted'] })).toMatchObject({ standing: 'accepted' });
  expect((await diff(layered.id, run.id, { home })).orders.map(({ order_id }) => order_id)).not.toContain('7001005');
  await expectAsReleased(home, layered);
});

test('a replay that differs names the release and the newer rules, from the store or a bundle', async () => {
  const home = fixtureHome(FIXTURE);
  const { file } = await bundle(layered.id, { home, out: join(scratchFolder(), 'new.zip') });
  const stored = await replay(layered.id, { home });
  expect(stored).toMatchObject({ ok: false, alterations: [], versions: { run: '0.1.0' } });
  expect(stored.newerRules.map(({ rule }) => rule).join()).toMatch(
    /Shopify Payments row counts.*A cancelled or voided order/,
  );
  expect(stored.newerRules.map(({ rule }) => rule).join()).not.toMatch(/Adyen's|silent/);
  expect(stored.tables.map(({ table }) => `${table}.csv`).sort()).toEqual(Object.keys(layered.hashes));

  const counts = ({ tables }) => tables.map(({ table, removed, added }) => [table, removed, added]);
  for (const zip of [file, join(FIXTURE, 'bundle.zip')]) {
    const replayed = await replay(zip);
    expect(replayed).toMatchObject({ alterations: [], newerRules: stored.newerRules });
    const history = zip.startsWith(FIXTURE) ? [] : ['breaks', 'decisions'].map((table) => [table, 0, 0]);
    expect(counts(replayed)).toEqual([...counts(stored), ...history]);
  }

  const { status, stdout } = await daybook(['replay', layered.id, '--home', home], { cwd: scratchFolder() });
  expect(status).toBe(3);
  expect(stdout).toContain('It was made by daybook 0.1.0.');
  expect(stdout).toContain(`${stored.newerRules[0].rule} (since 0.2.0)`);
  expect(stdout).not.toContain('does not replay');
});

test('damage is never mended with the results of newer rules', async () => {
  const home = fixtureHome(FIXTURE);
  await damageCheckpoint(home, first.id, 'aggregate', 'orders');
  await expect(exportRun(first.id, { home, out: join(scratchFolder(), 'out') })).rejects.toThrow(
    /other rules than daybook 0\.1\.0.*\nRestore a backup/,
  );
  expect(await verify({ home, repair: true })).toMatchObject({ ok: false, seal });
  await expectAsReleased(home, adyen);
});

test('the console shows them', async () => {
  const { url } = await startServe(scratchFolder(), { DAYBOOK_HOME: fixtureHome(FIXTURE) });
  const { api } = apiAt(url);
  const run = `/runs/${layered.id}`;
  expect((await api('/today')).jobs.map(({ lastRun }) => lastRun.id)).toContain(layered.id);
  expect((await api(run)).summary.breaks.open).toBe(layered.breaks.length);
  expect((await api(`${run}/breaks`)).breaks).toHaveLength(layered.breaks.length);
  expect((await api(`${run}/tables/deposits`)).total).toBe(4);
  expect((await api(`${run}/explain?id=7001002`)).orders[0].status).toBe('unpaid');
  expect((await send(url, `/api${run}/report`)).text).toMatch(/>Order (#1002|7001002)</);
});

test('a checkpoint reads as any later schema', async () => {
  await inHome(fixtureHome(FIXTURE), async ({ steps, checkpoints, tables }) => {
    const layer = steps.checkpoint(adyen.id, 'aggregate');
    const read = async (table: string) => {
      const rows = await checkpoints.readAs(layer, table, { order_id: 'VARCHAR', later: 'BIGINT' });
      return tables.withSession((session) => session.all(sql`SELECT order_id, later FROM ${rows}`));
    };
    expect(await read('orders')).toEqual([{ order_id: 'A-1', later: null }]);
    expect(await read('later')).toEqual([]);
  });
});

test('only under newer rules does a replay pass over tables and columns that the run lacks', async () => {
  await inHome(fixtureHome(FIXTURE), ({ runSeals, tables }) =>
    tables.withSession(async (session) => {
      const table = (name: string, rows = sql`SELECT 1 AS old, 2 AS later`) => ({ name, rows, count: 1 });
      const older = new Narrowing(runSeals.basis(first.id), ruleHistory);
      const narrowed = await older.toStored(session, table('orders'), table('orders', sql`SELECT 1 AS old`));
      expect(await session.all(narrowed.rows)).toEqual([{ old: 1 }]);
      expect(await older.toStored(session, table('later'))).toBeUndefined();
      expect(await older.toStored(session, table('ledger'))).toBeDefined();
      expect(older.leftOut).toEqual(['orders.later', 'later']);

      const current = new Narrowing({ job: 'reconcile', rules: { parse: versionOf('parse') } }, ruleHistory);
      expect(await current.toStored(session, table('later'))).toBeDefined();
    }),
  );
});

test('each change of rules is one sentence', () => {
  for (const { rule } of RULE_CHANGES) expect(rule).toMatch(/^[A-Z].*\.$/);
});
