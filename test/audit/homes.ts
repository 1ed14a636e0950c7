import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { reconcile } from '../../dist/index.js';
import { Home } from '../../dist/store/home.js';
import { ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

/** The demo's files in a folder, and a home with a run at each cutoff. */
export async function demoHome(...cutoffs: string[]) {
  const cwd = scratchFolder();
  const home = join(cwd, '.daybook');
  cpSync(join(ROOT, 'examples/demo'), cwd, { recursive: true });
  const feeds = { orders: 'orders.csv', captures: 'captures.csv', refunds: 'refunds.csv' };
  const run = (cutoff: string, options = {}) => reconcile({ ...feeds, cwd, home, cutoff, ...options });
  const runs = [];
  for (const cutoff of cutoffs) runs.push(await run(cutoff));
  return { cwd, home, runs, run };
}

/** A copy of the store in a folder of `test/fixtures`. */
export function fixtureHome(fixture: string) {
  const home = scratchFolder({ 'daybook.sqlite': gunzipSync(readFileSync(join(fixture, 'daybook.sqlite.gz'))) });
  cpSync(join(fixture, 'evidence'), join(home, 'evidence'), { recursive: true });
  return home;
}

export async function inHome(path: string, work) {
  const home = await Home.open(path);
  try {
    return await work(home);
  } finally {
    await home.close();
  }
}

/** Edits the store as someone with a SQLite shell could. */
export function tamper(home: string, statements: string) {
  const database = new Sqlite(join(home, 'daybook.sqlite'));
  const triggers = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'trigger'").pluck().all();
  for (const name of triggers) database.exec(`DROP TRIGGER ${name}`);
  database.exec(statements);
  database.close();
}

export function flipByte(path: string, at?: number) {
  const bytes = readFileSync(path);
  bytes[at ?? bytes.length >> 1] ^= 1;
  writeFileSync(path, bytes);
}

/** Changes one byte of one table of a step's checkpoint, in SQLite, and gives the table's hash. */
export function damageCheckpoint(home: string, run: string, step: string, table: string) {
  return inHome(home, ({ steps, store }) => {
    const { sha256 } = steps.checkpoints(run, step).find(({ tables }) => table in tables).tables[table];
    const { data } = store.get('SELECT data FROM part_chunks WHERE sha256 = ? AND position = 0', sha256);
    data[data.length >> 1] ^= 1;
    store.run('UPDATE part_chunks SET data = ? WHERE sha256 = ? AND position = 0', data, sha256);
    return sha256;
  });
}

export const dropCache = (home: string) => rmSync(join(home, 'cache'), { recursive: true });

export const ACCEPTANCE = {
  kind: 'accept',
  series: 'name:shop',
  subject: 'b1',
  details: { facts: 'f00d' },
  by: 'finance',
  reason: 'goodwill',
};
