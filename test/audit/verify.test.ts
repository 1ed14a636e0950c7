import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explain, exportRun, prune, query, replay, showRun, verify } from '../../dist/index.js';
import { daybook, tableBytes } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { ACCEPTANCE, damageCheckpoint, demoHome, dropCache, flipByte, inHome, tamper } from './homes.js';

const CUTOFFS = ['2026-01-30', '2026-01-31', '2026-02-01'];

const kinds = async (options) => (await verify(options)).damage.map(({ kind }) => kind);

function copyOf(home: string) {
  const copy = join(scratchFolder(), 'home');
  cpSync(home, copy, { recursive: true });
  return copy;
}

test('an intact home verifies, and the summary prints the seal that verify takes', async () => {
  const { cwd, runs } = await demoHome(...CUTOFFS);
  const { seal } = runs[2];
  expect(seal).toMatch(/^[0-9a-f]{64}$/);
  expect((await daybook(['show', 'latest'], { cwd })).stdout).toContain(`Seal: ${seal}`);

  const { status, stdout } = await daybook(['verify', '--seal', runs[0].seal, '--json'], { cwd });
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, seal, damage: [], checked: { seals: 3, runs: 3, evidence: 3 } });
  expect((await daybook(['verify', '--seal', 'abc'], { cwd })).status).toBe(2);
});

test('one changed byte of evidence is named, is never used, and is restored from the original', async () => {
  const { cwd, home, runs } = await demoHome('2026-02-01');
  flipByte(join(home, 'evidence', runs[0].files[0].sha256));

  const { status, stdout } = await daybook(['verify'], { cwd });
  expect(status).toBe(3);
  expect(stdout).toMatch(/the copy of orders\.csv, read by run \w+, is damaged.*\nRun "daybook verify --repair"/);
  expect((await daybook(['replay', 'latest'], { cwd })).status).toBe(3);
  await expect(explain('A-1001', { home })).rejects.toMatchObject({ code: 'damaged' });

  expect(await verify({ home, repair: true })).toMatchObject({ ok: true, repaired: [{ kind: 'evidence' }] });
});

test('verify trusts no fingerprint, and what it finds is not used afterwards', async () => {
  const { cwd, home, runs } = await demoHome('2026-02-01');
  const { sha256 } = runs[0].files[0];
  const path = join(home, 'evidence', sha256);
  flipByte(path);
  rmSync(join(cwd, 'orders.csv'));
  // As after decay on the disk, which leaves a file's times alone.
  const { Fingerprints } = await import('../../dist/store/fingerprints.js');
  await inHome(home, ({ store }) => new Fingerprints(store).remember(path, sha256));

  await expect(replay('latest', { home })).rejects.toMatchObject({ code: 'damaged' });
  expect(await kinds({ home, repair: true })).toEqual(['evidence']);
  await expect(explain('A-1001', { home })).rejects.toMatchObject({ code: 'damaged' });
});

test('one changed byte of a checkpoint is caught behind an intact cache, and mended from it', async () => {
  const { home, runs } = await demoHome('2026-02-01');
  await damageCheckpoint(home, runs[0].id, 'aggregate', 'orders');
  expect((await verify({ home })).damage).toMatchObject([{ problem: expect.stringMatching(/orders of aggregate/) }]);
  expect(await verify({ home, repair: true })).toMatchObject({ ok: true, rebuilt: [], seal: runs[0].seal });

  flipByte(join(home, 'cache', readdirSync(join(home, 'cache'))[0]));
  expect(await kinds({ home })).toEqual(['cache']);
  expect(await kinds({ home, repair: true })).toEqual([]);
});

test.each([
  ['parse', 'order'],
  ['aggregate', 'orders'],
])('a damaged %s checkpoint under later runs is rebuilt when an older run is read', async (step, table) => {
  const { cwd, home, runs } = await demoHome(...CUTOFFS);
  await exportRun(runs[1].id, { home, out: join(cwd, 'before') });
  await damageCheckpoint(home, runs[0].id, step, table);
  dropCache(home);
  rmSync(join(cwd, 'orders.csv'));

  const { status, stderr } = await daybook(['export', runs[1].id, '--out', 'after'], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringContaining('rebuilt from the evidence')]);
  expect(tableBytes(join(cwd, 'after'))).toEqual(tableBytes(join(cwd, 'before')));
  expect((await explain('A-1001', { home, run: runs[0].id })).orders[0].status).toBe('paid');
  expect(await verify({ home, repair: true, seals: [runs[2].seal] })).toMatchObject({ ok: true, checked: { runs: 3 } });
});

test("a checkpoint's changed facts are not used, and the rebuild is an entry in the chain", async () => {
  const { home, runs, run } = await demoHome('2026-02-01');
  tamper(home, `UPDATE checkpoints SET facts = replace(facts, '"paid":4', '"paid":5') WHERE step = 'aggregate'`);
  expect(await kinds({ home })).toEqual(['checkpoint']);
  for (const cutoff of ['2026-02-01T00:00:01Z', '2026-02-01']) expect((await run(cutoff)).summary.orders.paid).toBe(4);

  expect(await verify({ home, repair: true, seals: [runs[0].seal] })).toMatchObject({
    ok: true,
    rebuilt: [runs[0].id],
  });
  expect((await replay(runs[0].id, { home })).identical).toBe(true);
});

test("a change to any column of a run's record, or of the chain, is caught", async () => {
  const { home, runs } = await demoHome(...CUTOFFS);
  await inHome(home, ({ decisions }) => decisions.addAll([{ ...ACCEPTANCE, run: runs[2].id }]));
  const rows = {
    runs: `id = '${runs[1].id}'`,
    files: "name = 'refunds.csv'",
    file_spans: `run = '${runs[1].id}'`,
    parses: "item = 'refunds.csv'",
    parse_spans: `run = '${runs[1].id}'`,
    run_steps: `run = '${runs[1].id}' AND name = 'aggregate'`,
    checkpoints: 'id = 1',
    seals: 'position = 2',
    decisions: 'position = 1',
  };
  const missed = [];
  for (const [table, row] of Object.entries(rows)) {
    const columns = await inHome(home, ({ store }) => store.all('SELECT name, type FROM pragma_table_info(?)', table));
    expect(columns.length).toBeGreaterThan(3);
    for (const { name, type } of columns) {
      // A span that reaches past its last row lists the same rows, so that one is cut short instead.
      const changed =
        type === 'INTEGER'
          ? `"${name}" ${name === 'last' ? '- 1' : '+ 100'}`
          : `'~' || substr(coalesce("${name}", ''), 2)`;
      const value = name === 'status' ? "'failed'" : changed;
      const copy = copyOf(home);
      tamper(copy, `PRAGMA foreign_keys = OFF; UPDATE ${table} SET "${name}" = ${value} WHERE ${row}`);
      if ((await verify({ home: copy })).ok) missed.push(`${table}.${name}`);
    }
  }
  expect(missed).toEqual([]);
});

test('a run whose record was changed is refused, and no repair or prune hides it', async () => {
  const { cwd, home, runs } = await demoHome(...CUTOFFS);
  tamper(home, `UPDATE file_spans SET last = last - 1 WHERE run = '${runs[0].id}'`);
  const run = runs[0].id;
  expect((await showRun(run, { home })).notices[0]).toContain('does not match its seal');
  const damaged = { code: 'damaged' };
  await expect(exportRun(run, { home, out: join(cwd, 'out') })).rejects.toMatchObject(damaged);
  await expect(query('FROM orders', { home, run })).rejects.toMatchObject(damaged);
  await expect(prune({ home, keepLast: 1 })).rejects.toMatchObject(damaged);
  expect((await verify({ home, repair: true })).damage).toMatchObject([{ kind: 'run', subject: run }]);
});

test('a run removed from the middle is caught, with or without its seal', async () => {
  const { home, runs } = await demoHome(...CUTOFFS);
  tamper(home, `DELETE FROM runs WHERE id = '${runs[1].id}'`);
  expect((await verify({ home })).damage).toMatchObject([{ kind: 'run', subject: runs[1].id }]);
  tamper(home, 'DELETE FROM seals WHERE position = 2');
  expect((await verify({ home })).damage).toMatchObject([{ problem: 'entry 2 is missing from the chain of seals' }]);
  tamper(home, 'UPDATE seals SET position = 2 WHERE position = 3; UPDATE sqlite_sequence SET seq = 2');
  expect(await kinds({ home })).toContain('chain');
});

test('a run removed from the end, leaving no trace, is caught by a kept seal', async () => {
  const { home, runs } = await demoHome(...CUTOFFS);
  tamper(home, `DELETE FROM runs WHERE id = '${runs[2].id}'; DELETE FROM seals WHERE position = 3`);
  expect(await kinds({ home })).toEqual(['chain']);
  tamper(home, "UPDATE sqlite_sequence SET seq = 2 WHERE name = 'seals'");
  expect(await kinds({ home })).toEqual([]);
  expect(await kinds({ home, seals: [runs[2].seal] })).toEqual(['chain']);
});

test('acceptances are append-only, sealed, and never listed once changed', async () => {
  const { home, runs } = await demoHome('2026-02-01');
  const added = await inHome(home, ({ acceptances, decisions, store }) => {
    const [acceptance] = decisions.addAll([{ ...ACCEPTANCE, reason: 'half an emoji \ud83d', run: runs[0].id }]);
    expect(() => store.run('DELETE FROM decisions')).toThrow('append-only');
    expect(() => store.run("UPDATE seals SET subject = ''")).toThrow('append-only');
    expect(decisions.list({ series: 'name:shop' })).toEqual([acceptance]);
    expect(acceptances.list({ breakId: 'other' })).toEqual([]);
    return acceptance;
  });
  expect(await verify({ home })).toMatchObject({ ok: true, seal: added.seal });

  tamper(home, "UPDATE decisions SET decided_by = 'another'");
  await expect(inHome(home, ({ acceptances }) => acceptances.list())).rejects.toMatchObject({ code: 'damaged' });
  tamper(home, 'DELETE FROM decisions');
  expect(await kinds({ home })).toEqual(['decision']);
});

test('a SQLite file with any one page ruined, or cut short, is damage and not a crash', async () => {
  const { home } = await demoHome('2026-02-01');
  const bytes = readFileSync(join(home, 'daybook.sqlite'));
  const page = bytes.readUInt16BE(16);
  const ruined = Array.from({ length: bytes.length / page }, (_, at) =>
    Buffer.from(bytes).fill(7, at * page, at * page + 200),
  );
  for (const content of [...ruined, bytes.subarray(0, bytes.length / 2), bytes.subarray(0, 0)]) {
    const copy = copyOf(home);
    writeFileSync(join(copy, 'daybook.sqlite'), content);
    expect((await verify({ home: copy })).ok).toBe(false);
  }
});
