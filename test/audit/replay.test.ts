import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { writeParquet } from '../../dist/files/write/parquet.js';
import { listRuns, replay, verify } from '../../dist/index.js';
import { daybook, tableBytes } from '../support/daybook.js';
import { damageCheckpoint, demoHome, dropCache, inHome } from './homes.js';

/** Seals a run whose last checkpoint is not what today's rules give, as a faulty or an older daybook would have. */
function sealOtherwise(path: string, original: string, change) {
  return inHome(path, async (home) => {
    const run = home.runs.start(home.runs.get(original).request, 'direct');
    home.store.transaction(() => home.manifests.record(run, home.manifests.files(original), []));
    for (const name of Object.keys(home.runs.get(original).rules)) {
      for (const [position, stored] of home.steps.checkpoints(original, name).entries()) {
        const kept =
          name === 'aggregate' ? home.checkpoints.add({ ...(await change(home, stored)), key: run }) : stored;
        home.steps.reuse({ run, name, position }, { rows: 0, checkpoint: kept.id });
      }
    }
    home.runs.finish(run, 'completed');
    return run;
  });
}

const withChanged = (table: string, replacement) => (home, layer) =>
  home.tables.withSession(async (session) => {
    const wrong = sql`SELECT * REPLACE (${replacement}) FROM ${await home.checkpoints.read(layer, table)}`;
    const path = session.scratchFile('parquet');
    const rows = await writeParquet(session, wrong, path, 'zstd');
    return { ...layer, tables: { ...layer.tables, [table]: { sha256: await home.parts.put(path), rows } } };
  });

const withWrongStatus = withChanged('orders', sql`if(order_id = 'A-1005', 'paid', status) AS status`);

test('a replay needs no input, and leaves no trace in the history', async () => {
  const { cwd, home, runs } = await demoHome('2026-01-31', '2026-02-01');
  writeFileSync(join(cwd, 'orders.csv'), 'changed');
  for (const { id, seal } of runs) {
    expect(await replay(id, { home, seal })).toMatchObject({ run: id, ok: true, identical: true, changedRules: [] });
  }
  expect(await replay(runs[1].id, { home, seal: runs[0].seal })).toMatchObject({ ok: false, identical: true });
  expect(await listRuns({ home })).toHaveLength(2);
  expect(await verify({ home })).toMatchObject({ ok: true, seal: runs[1].seal });
});

test('a sealed result that does not follow from its evidence exits 3 and shows the rows', async () => {
  const { cwd, home, runs } = await demoHome('2026-02-01');
  const run = await sealOtherwise(home, runs[0].id, withWrongStatus);
  expect((await verify({ home })).ok).toBe(true);

  const { status, stdout } = await daybook(['replay', run], { cwd });
  expect(status).toBe(3);
  expect(stdout).toMatch(/stored +A-1005 .* paid\nreplayed +A-1005 .* under_captured\n/);
  const { tables } = await replay(run, { home });
  expect(tables.map(({ removed, added }) => removed + added)).toEqual([2, 0, 0, 0]);
});

test.each([
  ['repeated', sql`if(record_id = 'ch_01', 7, deliveries) AS deliveries`],
  ['exceptions', sql`if(record_id = 'ch_14', 'currency_mismatch', reason) AS reason`],
])('a ledger that differs through the stored %s is caught', async (table, replacement) => {
  const { home, runs } = await demoHome('2026-02-01');
  const run = await sealOtherwise(home, runs[0].id, withChanged(table, replacement));
  expect((await replay(run, { home })).tables[1]).toMatchObject({ table: 'ledger', removed: 1, added: 1 });
});

test('a replay under other rules says so, and such a run is not rebuilt under them', async () => {
  const { cwd, home, runs } = await demoHome('2026-02-01');
  const older = async (opened, layer) => ({ ...(await withWrongStatus(opened, layer)), version: '0' });
  const run = await sealOtherwise(home, runs[0].id, older);
  const now = runs[0].rules.aggregate;
  expect((await replay(run, { home })).changedRules).toEqual([{ step: 'aggregate', was: '0', now }]);
  expect((await daybook(['replay', run], { cwd })).stdout).toContain(`under other rules: aggregate 0 → ${now}`);

  await damageCheckpoint(home, run, 'aggregate', 'orders');
  dropCache(home);
  await expect(replay(run, { home })).rejects.toThrow(/other rules.*\nRestore a backup/);
});

test("another cutoff, read in the run's zone, gives what a run at that cutoff gives", async () => {
  const { cwd, run } = await demoHome();
  const timezone = 'America/New_York';
  await run('2026-01-14', { timezone, out: 'expected' });
  await run('2026-02-01', { timezone });

  const { status, stdout } = await daybook(['replay', 'latest', '--cutoff', '2026-01-14', '--out', 'asked', '--json'], {
    cwd,
  });
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ otherCutoff: '2026-01-14T05:00:00Z', identical: false, ok: true });
  // A replay has no history, which the table of breaks depends on.
  const { 'breaks.csv': _breaks, ...expected } = tableBytes(join(cwd, 'expected'));
  expect(tableBytes(join(cwd, 'asked'))).toEqual(expected);
});

test('a published report shows the seal of its own run, and the next run can still replace it', async () => {
  const { cwd, run } = await demoHome();
  for (const cutoff of ['2026-01-31', '2026-02-01']) {
    const { seal } = await run(cutoff, { out: 'out' });
    expect(readFileSync(join(cwd, 'out/report.html'), 'utf8')).toContain(seal);
  }
});
