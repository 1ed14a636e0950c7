import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acceptBreaks, bundle, replay, verify } from '../../dist/index.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { demoHome } from './homes.js';
import { entriesOf, withNewChecksums, zipOf } from './zips.js';

function withRun(entries, edit) {
  const stated = JSON.parse(entries['run.json']);
  edit(stated.run, stated);
  return withNewChecksums({ ...entries, 'run.json': JSON.stringify(stated) });
}

async function demoBundle() {
  const demo = await demoHome('2026-01-31', '2026-02-01');
  const { file } = await bundle('latest', { home: demo.home, out: join(demo.cwd, 'january.zip') });
  return { ...demo, file, entries: await entriesOf(file) };
}

test('a bundle has the evidence, results, checksums and a report, and replays with no home or server', async () => {
  const { cwd, home, runs, file, entries } = await demoBundle();
  expect(entries['evidence/1-orders.csv']).toEqual(readFileSync(join(cwd, 'orders.csv')));
  expect(String(entries['results/orders.csv'])).toContain('A-1005,USD,22500,20000');
  expect(String(entries.SHA256SUMS)).toBe(withNewChecksums(entries).SHA256SUMS);
  expect(String(entries['report.txt'])).toMatch(new RegExp(`${runs[1].seal}.*raw input files.*USD +1,085\\.00`, 's'));
  expect(String(entries['report.html'])).toContain(runs[1].seal);
  expect(Object.values(entries).join()).not.toContain(cwd);

  const again = await daybook(['bundle', 'latest', '--out', 'again.zip'], { cwd });
  expect(again.stdout).toContain('raw input files');
  expect((await daybook(['bundle', 'latest', '--out', 'again.zip'], { cwd })).status).toBe(2);

  rmSync(home, { recursive: true });
  const elsewhere = scratchFolder();
  const env = { DAYBOOK_ENGINE: 'temporal', PATH: '', TMPDIR: elsewhere };
  const { status, stdout } = await daybook(['replay', file, '--seal', runs[1].seal], { cwd: elsewhere, env });
  expect([status, stdout]).toEqual([0, expect.stringContaining('replays exactly')]);
  expect(readdirSync(elsewhere)).toEqual([]);
});

test('changed results show their rows, even under new checksums', async () => {
  const { entries } = await demoBundle();
  const forged = {
    ...entries,
    'results/orders.csv': String(entries['results/orders.csv']).replace('under_captured', 'paid'),
  };
  expect((await replay(await zipOf(forged))).alterations).toEqual(['results/orders.csv does not match its checksum']);

  const { ok, alterations, tables } = await replay(await zipOf(withNewChecksums(forged)));
  expect([ok, alterations]).toEqual([false, []]);
  expect(tables[0].rows).toMatchObject([
    { change: 'removed', row: { order_id: 'A-1005', status: 'paid' } },
    { change: 'added', row: { order_id: 'A-1005', status: 'under_captured' } },
  ]);

  const { 'results/ledger.csv': _ledger, ...without } = entries;
  expect((await replay(await zipOf(withNewChecksums(without)))).ok).toBe(false);
});

test('a later seal of the chain covers the run, and one that cannot be reached proves nothing', async () => {
  const { cwd, home, runs, file: before } = await demoBundle();
  await acceptBreaks(['order:A-1010'], { home, reason: 'goodwill', by: 'finance' });
  const { seal } = await verify({ home });
  const { file: after } = await bundle('latest', { home, out: join(cwd, 'after.zip') });
  const nowhere = join(cwd, 'no-home');

  const covered = { ok: true, alterations: [], givenSeal: { is: 'later' } };
  expect(await replay(after, { seal, home: nowhere })).toMatchObject(covered);
  expect(await replay(before, { seal, home })).toMatchObject(covered);
  expect(await replay(runs[0].id, { seal, home })).toMatchObject(covered);

  const unproven = { ok: false, identical: true, alterations: [], givenSeal: { is: 'unconnected' } };
  expect(await replay(after, { seal: runs[0].seal, home })).toMatchObject(unproven);
  const entries = await entriesOf(after);
  const chain = JSON.parse(entries['chain.json']);
  const rewritten = chain.with(-1, { ...chain.at(-1), seal: 'f'.repeat(64) });
  const invented = withNewChecksums({ ...entries, 'chain.json': JSON.stringify(rewritten) });
  expect(await replay(await zipOf(invented), { seal: 'f'.repeat(64), home: nowhere })).toMatchObject({
    ...unproven,
    alterations: ['chain.json is not one chain'],
  });

  const { status, stdout } = await daybook(['replay', before, '--seal', seal, '--home', nowhere], { cwd });
  expect(status).toBe(3);
  expect(stdout).toMatch(/replays exactly.*does not vouch for run/s);
  expect(stdout).not.toContain('not as it was sealed');
  expect(existsSync(nowhere)).toBe(false);
});

test('changed evidence or settings do not match the seal', async () => {
  const { entries } = await demoBundle();
  const evidence = withNewChecksums({ ...entries, 'evidence/1-orders.csv': `${entries['evidence/1-orders.csv']}\n` });
  expect(await replay(await zipOf(evidence))).toMatchObject({
    ok: false,
    alterations: ['the evidence for orders.csv is missing or was changed'],
  });
  const settings = withRun(entries, (run) => Object.assign(run.settings, { timezone: 'Europe/Berlin' }));
  expect(await replay(await zipOf(settings))).toMatchObject({
    ok: false,
    alterations: ['run.json does not match its seal'],
  });
});

test('a bundle can name no path', async () => {
  const { cwd, entries } = await demoBundle();
  const other = join(cwd, 'orders.csv');
  const edits = [
    (run) => Object.assign(run.files[0], { sha256: `../../..${other}` }),
    (run) => Object.assign(run.files[0], { path: other }),
    (run) => Object.assign(run.files[0], { role: '../order' }),
    (run) => Object.assign(run.settings, { mappings: { order: other } }),
    (run) => Object.assign(run.settings, { cutoff: '1); SELECT (1' }),
    (run) => Object.assign(run, { out: { folder: join(cwd, 'written'), format: 'csv' } }),
    (run) => Object.assign(run, { job: 'constructor' }),
    (_run, stated) => Object.assign(stated, { format: 3 }),
  ];
  for (const edit of edits) {
    await expect(replay(await zipOf(withRun(entries, edit)))).rejects.toMatchObject({ code: 'bad_bundle' });
  }

  const rename = (from, to) => (bytes) => Buffer.from(bytes.toString('latin1').replaceAll(from, to), 'latin1');
  const escaping = await zipOf({ ...entries, 'xx/escaped': 'x' }, rename('xx/escaped', '../escaped'));
  const temporary = scratchFolder();
  expect((await daybook(['replay', escaping], { cwd, env: { TMPDIR: temporary } })).status).toBe(2);
  expect(readdirSync(temporary)).toEqual([]);
  expect(existsSync(join(cwd, 'written'))).toBe(false);

  const twice = await zipOf({ ...entries, 'run.jsoo': '{}' }, rename('run.jsoo', 'run.json'));
  await expect(replay(twice)).rejects.toThrow('run.json twice');
});

test('its unpacked size is limited, whatever its entries claim', async () => {
  const { file } = await demoBundle();
  await expect(replay(file, { maxBytes: 1000 })).rejects.toMatchObject({ code: 'bundle_too_large' });

  const zeros = Buffer.alloc(65 * 1024 * 1024);
  const understated = await zipOf({ zeros }, (bytes) => {
    bytes.writeUInt32LE(10, bytes.lastIndexOf('PK\x01\x02', undefined, 'latin1') + 24);
    return bytes;
  });
  await expect(replay(understated)).rejects.toThrow('too many bytes');
});

test('a file that is no bundle is bad input', async () => {
  const folder = scratchFolder({ 'notes.zip': 'not a zip' });
  for (const file of [join(folder, 'notes.zip'), join(folder, 'absent.zip'), folder, await zipOf({ a: 'a' })]) {
    await expect(replay(file)).rejects.toMatchObject({ name: 'InputError', code: 'bad_bundle' });
  }
});
