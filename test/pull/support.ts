import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { secretsOf, sourcesOf, startFakes } from '../../bench/apis/index.mjs';
import { Sql } from '../../dist/core/sql.js';
import { pull, runNamedJob } from '../../dist/index.js';
import { scratchFolder, scratchSession } from '../support/scratch.js';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
export const at = (time: string) => Date.parse(time.length === 10 ? time : `${time}Z`);

/** The three fakes, with their secrets in the environment, until the test ends. */
export async function vendors(now = '2026-02-01T06:00') {
  const fakes = await startFakes();
  const env = secretsOf(fakes);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    for (const fake of Object.values(fakes)) fake.close();
  });
  const setClock = (time: string) => {
    for (const fake of Object.values(fakes)) fake.now = at(time);
  };
  setClock(now);
  return { ...fakes, fakes, env, sources: sourcesOf(fakes), setClock };
}

/** A folder whose `daybook.yaml` has one job, `shop`. */
export function shopJob(settings: object, files: Record<string, string> = {}) {
  const cwd = scratchFolder(files);
  const [config, home, out] = ['daybook.yaml', '.daybook', 'out'].map((name) => join(cwd, name));
  const session = scratchSession();
  const configure = (job: object) =>
    writeFileSync(config, JSON.stringify({ jobs: { shop: { job: 'reconcile', from: '2026-01-01', ...job } } }));
  configure(settings);
  return {
    cwd,
    config,
    home,
    out,
    configure,
    pull: (options = {}) => pull('shop', { config, home, ...options }),
    run: (cutoff = '2026-02-01', options = {}) =>
      runNamedJob('shop', { config, home, out, cutoff, engine: 'direct', ...options }),
    /** The rows of a query over a table of the latest result, each as one line. */
    async lines(query: string) {
      const rows = await session.all(
        new Sql(query.replace(/FROM (\w+)/, `FROM read_csv('${out}/$1.csv', all_varchar = true)`)),
      );
      return rows.map((row) => Object.values(row).map(String).join(' '));
    },
  };
}

/** The bytes of every file under a folder, one character for each. */
export function allBytes(folder: string) {
  const files = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return files.filter((each) => each.isFile()).map((each) => readFileSync(join(each.parentPath, each.name), 'latin1'));
}

export const ordersCsv = (...rows: string[]) =>
  `order_id,currency,amount_minor,posted_at,received_at\n${rows.map((row) => `${row},2026-01-05T10:00:00Z,2026-01-05T10:00:00Z\n`).join('')}`;

/** Adds a balance transaction to the fake, with the object that caused it. */
export function addToStripe(stripe, time: string, category: string, amount: number, source, more = {}) {
  const created = at(time) / 1000;
  const id = `txn_${stripe.transactions.size + 1}`;
  stripe.objects.set(source.id, { created, amount: Math.abs(amount), currency: 'eur', ...source });
  const row = { id, object: 'balance_transaction', created, amount, fee: 0, net: amount, currency: 'eur' };
  stripe.transactions.set(id, {
    ...row,
    reporting_category: category,
    description: null,
    exchange_rate: null,
    source: source.id,
    ...more,
  });
}

export const addCharge = (stripe, order: string, time = '2026-01-05T10:00', more = {}) =>
  addToStripe(
    stripe,
    time,
    'charge',
    1000,
    { id: `ch_${order}`, object: 'charge', metadata: { order_id: order } },
    more,
  );
