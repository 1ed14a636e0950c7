import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { Sql } from '../../dist/core/sql.js';
import { Session } from '../../dist/duckdb/session.js';
import { bundle, exportRun, normalize, replay, verify } from '../../dist/index.js';
import { runDemo } from '../../dist/runs/run-job.js';
import { tableBytes } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { damageCheckpoint, demoHome, dropCache, inHome } from './homes.js';

const { run: runStatement } = Session.prototype;
afterEach(() => vi.restoreAllMocks());

/**
 * Stands for another DuckDB: each Parquet file has another footer, and each CSV cell is quoted.
 * `misread` makes it a faulty one, which changes a column wherever it writes Parquet.
 */
function upgradeDuckDb(misread?: { column: string; as: string }) {
  vi.restoreAllMocks();
  vi.spyOn(Session.prototype, 'run').mockImplementation(async function (this: Session, { text }) {
    const [, rows, rest] = /^\s*COPY (.*)( TO '.*FORMAT parquet.*)$/s.exec(text) ?? [];
    if (!rows) return runStatement.call(this, new Sql(text.replace(/FORMAT csv/, '$&, FORCE_QUOTE *')));
    const isMisread = (await this.columns(new Sql(`FROM ${rows}`))).some(({ name }) => name === misread?.column);
    const written = isMisread ? `(SELECT * REPLACE (${misread.as} AS ${misread.column}) FROM ${rows})` : rows;
    const options = rest.replace('FORMAT parquet', "$&, KV_METADATA {writer: 'newer'}");
    return runStatement.call(this, new Sql(`COPY ${written}${options}`));
  });
}

const MOVED = { column: 'posted_at', as: "posted_at - if(record_id = 'ch_14', INTERVAL 1 SECOND, INTERVAL 0 SECOND)" };
const RELABELLED = { column: 'currency', as: "replace(currency, 'USD', 'CAD')" };

test('runs and bundles replay and verify under a DuckDB that writes other bytes, and not if it changes a row', async () => {
  const { cwd, home, runs } = await demoHome('2026-01-31', '2026-02-01');
  const others = [await normalize({ home }), await runDemo('card-lag', { home })];
  const { file } = await bundle(runs[1].id, { home, out: join(cwd, 'before.zip') });

  upgradeDuckDb();
  for (const run of [runs[1].id, file, ...others.map(({ id }) => id)]) {
    expect(await replay(run, { home })).toMatchObject({ ok: true, identical: true, rebuilt: false });
  }
  expect(await verify({ home })).toMatchObject({ ok: true, seal: others[1].seal });

  upgradeDuckDb(MOVED);
  for (const run of [runs[1].id, file]) {
    const { ok, tables } = await replay(run, { home });
    expect([ok, tables[1]]).toMatchObject([false, { table: 'ledger', removed: 1, added: 1 }]);
  }
});

test.each([
  ['parse', 'capture'],
  ['aggregate', 'orders'],
])('a damaged %s checkpoint is rebuilt in other bytes, and every seal still holds', async (step, table) => {
  const { cwd, home, runs } = await demoHome('2026-01-31', '2026-02-01');
  await exportRun(runs[1].id, { home, out: join(cwd, 'before'), format: 'jsonl' });
  const lost = await damageCheckpoint(home, runs[0].id, step, table);
  dropCache(home);

  upgradeDuckDb();
  const repaired = await verify({ home, repair: true, seals: runs.map(({ seal }) => seal) });
  expect(repaired).toMatchObject({ ok: true, rebuilt: runs.map(({ id }) => id) });
  expect(await inHome(home, ({ parts }) => parts.has(lost))).toBe(false);
  await exportRun(runs[1].id, { home, out: join(cwd, 'after'), format: 'jsonl' });
  expect(tableBytes(join(cwd, 'after'))).toEqual(tableBytes(join(cwd, 'before')));

  const { id, seal } = runs[1];
  expect(await replay(id, { home, seal })).toMatchObject({ ok: true, rebuilt: true });
  const { file } = await bundle(id, { home, out: join(cwd, 'after.zip') });
  expect((await replay(file, { seal })).ok).toBe(true);
});

test.each([
  ['normalize', normalize],
  ['card lag', (options) => runDemo('card-lag', options)],
  ['card redate', (options) => runDemo('card-redate', options)],
])('so is every part of a %s run', async (_job, job) => {
  const home = scratchFolder();
  const { id, seal } = await job({ home });
  await inHome(home, ({ store }) => store.run("UPDATE part_chunks SET data = x'00'"));
  dropCache(home);

  upgradeDuckDb();
  expect(await verify({ home, repair: true, seals: [seal] })).toMatchObject({ ok: true, damage: [] });
  expect(await replay(id, { home, seal })).toMatchObject({ ok: true });
});

test.each([
  ['a row that is still stored', MOVED],
  ['a sealed total', RELABELLED],
])('a rebuild that would change %s is refused, and the earlier DuckDB can still make it', async (_what, misread) => {
  const { home, runs } = await demoHome('2026-02-01');
  const [{ id, seal }] = runs;
  await damageCheckpoint(home, id, ...(misread === MOVED ? ['parse', 'capture'] : ['aggregate', 'orders']));
  dropCache(home);

  upgradeDuckDb(misread);
  await expect(replay(id, { home })).rejects.toThrow('other results than those that were sealed');
  expect(await verify({ home, repair: true })).toMatchObject({ ok: false, seal });

  vi.restoreAllMocks();
  expect((await verify({ home, repair: true, seals: [seal] })).ok).toBe(true);
  expect((await replay(id, { home, seal })).ok).toBe(true);
});
