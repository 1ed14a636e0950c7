import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  bundle,
  closePeriod,
  diff,
  listRuns,
  open,
  reconcile,
  reopenPeriod,
  replay,
  verify,
} from '../../dist/index.js';
import { itemized, orders } from '../exports/support.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { inHome } from './homes.js';
import { entriesOf, sha256, withNewChecksums, zipOf } from './zips.js';

const SALES = { 1001: '2026-01-10', 1002: '2026-01-30', 1003: '2026-02-10' };
const sales = Object.entries(SALES).map(([id, day]) => ({ id, at: `${day} 12:00:00` }));
const ORDERS = orders() + sales.map(({ id, at }) => `${id},EUR,5000,${at},${at}\n`).join('');

/** The payments of the first few orders. */
const charges = (count: number) =>
  itemized(
    ...sales
      .slice(0, count)
      .map(({ id, at }) => `txn_${id},${at},charge,ch_${id},ch_${id},${id},eur,50.00,1.75,48.25,,`),
  );

const filesIn = (folder: string) => readdirSync(folder).map((name) => [name, sha256(readFileSync(join(folder, name)))]);

/** January is closed without the payment of its last order, which so is a correction in February. */
async function twoMonths() {
  const cwd = scratchFolder({
    'in/orders.csv': ORDERS,
    'in/stripe.csv': charges(1),
  });
  const home = join(cwd, 'home');
  const close = async (month: string, cutoff: string, options = {}) => {
    await reconcile({ cwd, home, name: 'shop', orders: 'in/orders.csv', input: 'in/stripe.csv', cutoff });
    return closePeriod(month, { home, by: 'finance', reason: 'reviewed', out: join(cwd, month), ...options });
  };
  const january = await close('2026-01', '2026-02-01', { opening: { 'stripe.EUR': '0' } });
  writeFiles(cwd, { 'in/stripe.csv': charges(3) });
  const february = await close('2026-02', '2026-03-01');
  return { cwd, home, january, february };
}

test('a close is performed again from its bundle alone, corrections included', async () => {
  const { cwd, home: original, january, february } = await twoMonths();
  const made = await bundle('2026-02', { home: original, out: join(cwd, 'february.zip') });
  const ofRun = await bundle(february.run, { home: original, out: join(cwd, 'run.zip') });
  const first = await bundle('2026-01', { home: original, out: join(cwd, 'january.zip') });
  await expect(bundle('2026-03', { home: original, out: join(cwd, 'march.zip') })).rejects.toThrow('is not closed');
  rmSync(original, { recursive: true });
  rmSync(join(cwd, 'in'), { recursive: true });

  const entries = await entriesOf(made.file);
  expect(entries['close/journal.csv']).toEqual(readFileSync(join(cwd, '2026-02/journal.csv')));
  expect(String(entries['close/corrections.csv'])).toContain('ch_1002');

  const home = join(cwd, 'opened');
  const opened = await open(made.file, { home, seal: february.seal });
  expect(opened).toMatchObject({
    unvouched: 0,
    replay: { close: { period: '2026-02', by: 'finance', restsOn: ['2026-01'] } },
  });
  expect(opened.replay.tables.at(-1)).toMatchObject({ table: 'postings', added: 0, removed: 0 });
  await closePeriod('2026-02', { home, out: join(cwd, 'again') });
  expect(filesIn(join(cwd, 'again'))).toEqual(filesIn(join(cwd, '2026-02')));
  expect((await listRuns({ home })).map(({ id }) => id)).toEqual([february.run, january.run]);
  expect((await diff(january.run, february.run, { home })).orders).toHaveLength(2);
  await expect(reopenPeriod('2026-02', { home, by: 'me', reason: 'why not' })).rejects.toThrow('cannot be changed');
  expect((await verify({ home })).ok).toBe(true);

  // These two name closes that they do not carry.
  for (const [name, { file }] of Object.entries({ ofRun, first })) await open(file, { home: join(cwd, name) });
  await expect(closePeriod('2026-02', { home: join(cwd, 'first') })).rejects.toThrow(
    'does not hold the close of 2026-02',
  );

  const journal = String(entries['close/journal.csv']).replace('1.75', '1.57');
  const forged = await replay(await zipOf(withNewChecksums({ ...entries, 'close/journal.csv': journal })));
  expect(forged).toMatchObject({
    ok: false,
    alterations: ['close/journal.csv is not what the close of 2026-02 gives'],
  });
}, 180_000);

test('sealed postings that the evidence does not give are found', async () => {
  const { cwd, home } = await twoMonths();
  await reopenPeriod('2026-02', { home, by: 'finance', reason: 'to forge it' });
  await inHome(home, ({ decisions }) => {
    const [january, { position, decidedAt, seal, ...february }] = decisions.list({ kind: 'close' });
    decisions.addAll([{ ...february, details: { ...february.details, postings: january.details.postings } }]);
  });
  const { file } = await bundle('2026-02', { home, out: join(cwd, 'february.zip') });
  await expect(open(file, { home: join(cwd, 'opened') })).rejects.toThrow('do not follow from its evidence: postings');
}, 120_000);
