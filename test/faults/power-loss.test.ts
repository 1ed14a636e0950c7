import { cpSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { backup, prune, reconcile } from '../../dist/index.js';
import { scratchFolder } from '../support/scratch.js';
import { watch } from './operations.mjs';
import { SCENARIOS } from './scenarios.mjs';

const WRITERS = ['writeFile', 'copyFile', 'COPY'];
const SYNCHRONOUS_FULL = 2;

/** What a power cut may still take: files' bytes and folders' names until they are synced, and the store's log. */
class Disk {
  bytes = new Set<string>();
  names = new Set<string>();
  statements: string[] = [];

  apply({ name, path, target = path, flushes, isNew, statement, database }) {
    if (statement && statement !== 'COMMIT') this.statements.push(statement);
    if (statement === 'COMMIT' && database.pragma('synchronous', { simple: true }) === SYNCHRONOUS_FULL) {
      this.statements = [];
    }
    if (WRITERS.includes(name) && !flushes) this.bytes.add(target);
    if (name === 'rename' && this.bytes.delete(path)) this.bytes.add(target);
    if (name === 'rename' || (isNew && [...WRITERS, 'mkdir'].includes(name))) this.names.add(target);
    if (name === 'sync') {
      this.bytes.delete(path);
      for (const entry of this.names) if (dirname(entry) === path) this.names.delete(entry);
    }
  }

  /** Whatever is in the path, or on the way to it, and is not yet safe. */
  atRisk(path) {
    const isInvolved = (other) => `${other}/`.startsWith(`${path}/`) || path.startsWith(`${other}/`);
    return [...this.bytes, ...this.names].filter(isInvolved);
  }
}

/** Runs `work`, and gives for each named moment what was at risk just before it. */
async function trace(folder, work, moments) {
  const disk = new Disk();
  const risks = {};
  const stop = watch(folder, (operation) => {
    for (const [moment, risksAt] of Object.entries<(...args) => unknown>(moments)) {
      const found = risksAt(operation, disk);
      if (found) risks[moment] = [risks[moment] ?? [], found].flat();
    }
    return () => disk.apply(operation);
  });
  await work().finally(stop);
  return { risks, disk };
}

const allSafe = (moments) => Object.fromEntries(Object.keys(moments).map((moment) => [moment, []]));

test('a run puts evidence, output and seal on the disk before anything refers to them', async () => {
  const folder = scratchFolder();
  cpSync(new URL('../../examples/demo', import.meta.url), join(folder, 'in'), { recursive: true });
  const [home, out] = [join(folder, 'new/home'), join(folder, 'results/2026/january')];
  let draft = '';
  const isDraft = (path) => /\.daybook-\w{8}$/.test(path);
  const moments = {
    'evidence gets its name': ({ name, path, target }, disk) =>
      name === 'rename' && target.includes('/evidence/') && [...disk.bytes].filter((file) => file === path),
    'the manifest names evidence': ({ statement }, disk) =>
      statement?.includes('INTO file_spans') && disk.atRisk(join(home, 'evidence')),
    'a draft is made': ({ name, path }, disk) => {
      if (name !== 'mkdir' || !isDraft(path)) return false;
      draft = path;
      return disk.statements.filter((statement) => statement.includes('INTO publications'));
    },
    'the run completes': ({ statement }, disk) =>
      statement === 'COMMIT' && disk.statements.join().includes('INTO seals') && disk.atRisk(draft),
    'the output appears': ({ name, target }, disk) =>
      name === 'rename' && target === out && [...disk.statements, ...disk.atRisk(draft)],
    'the draft is forgotten': ({ statement }, disk) =>
      statement?.includes('DELETE FROM publications') && disk.atRisk(out),
  };
  const job = () => reconcile({ orders: 'in/orders.csv', cutoff: '2026-02-01', cwd: folder, home, out });
  expect((await trace(folder, job, moments)).risks).toEqual(allSafe(moments));

  const replacing = {
    ...moments,
    'the old output goes': ({ name, path }, disk) => name === 'rm' && path.endsWith('-old') && disk.atRisk(out),
  };
  const { 'evidence gets its name': _keptAlready, ...safe } = allSafe(replacing);
  expect((await trace(folder, job, replacing)).risks).toEqual(safe);
});

test('a run with no output is on the disk when it returns', async () => {
  const folder = scratchFolder();
  const { disk } = await trace(folder, () => reconcile({ orders: [], cutoff: '2026-02-01', home: folder }), {});
  expect(readdirSync(join(folder, 'evidence'))).toHaveLength(1);
  expect([...disk.statements, ...disk.atRisk(join(folder, 'evidence'))]).toEqual([]);
});

test('a prune removes references for good before it removes data, and a backup is whole before it has a name', async () => {
  const folder = scratchFolder();
  await SCENARIOS.prune.prepare(folder);
  const [home, copy] = [join(folder, 'home'), join(folder, 'backups/january')];
  const moments = {
    'evidence goes': ({ name, path }, disk) =>
      name === 'rm' && path.includes('/evidence/') && disk.statements.filter((text) => /runs|checkpoints/.test(text)),
    'the copy gets its name': ({ name, path }, disk) =>
      name === 'rename' &&
      path.endsWith('.partial') && [
        ...disk.atRisk(join(copy, 'evidence')),
        ...[path].filter((file) => disk.bytes.has(file)),
      ],
  };
  const work = () => prune({ home, keepLast: 1 }).then(() => backup(copy, { home }));
  const { risks, disk } = await trace(folder, work, moments);
  expect(risks).toEqual(allSafe(moments));
  expect(disk.atRisk(join(copy, 'daybook.sqlite'))).toEqual([]);
});
