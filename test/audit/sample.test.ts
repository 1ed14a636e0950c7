import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeShop } from '../../bench/shop/shop.mjs';
import { explain, reconcile, sample } from '../../dist/index.js';
import { bank, itemized, orders } from '../exports/support.js';
import { scratchFolder } from '../support/scratch.js';
import { sha256 } from './zips.js';

const AT = '2026-01-02 10:00:00';
const AMOUNTS = { A: 1000, B: 1, C: 250, D: 90_000, É: 7, F: 3000, a: 499, 70123: 499, b: 12_000 };
const LATE = '2026-01-20 23:30:00';

async function shop() {
  const rows = Object.entries(AMOUNTS).map(([id, amount]) => `${id},EUR,${amount},${AT},${AT}\n`);
  const cwd = scratchFolder({
    'orders.csv': `${orders()}${rows.join('')}Y,JPY,5000,${LATE}Z,${LATE}Z\n`,
    'stripe.csv': itemized(
      `txn_1,${AT},charge,ch_1,ch_1,A,eur,10.00,0,10.00,po_1,2026-01-05 00:00:00`,
      `txn_2,${AT},refund,re_1,ch_1,,eur,-2.00,0,-2.00,po_1,2026-01-05 00:00:00`,
    ),
    'bank.csv': bank(
      '2026-01-03,Rent,-500.00,EUR',
      '2026-01-05,STRIPE po_1,8.00,EUR',
      '2026-01-06,Order 70123,4.99,EUR',
    ),
  });
  const home = join(cwd, 'home');
  const files = { orders: 'orders.csv', input: 'stripe.csv', bank: 'bank.csv' };
  await reconcile({ ...files, cwd, home, cutoff: '2026-02-01', timezone: 'Europe/Berlin' });
  return { cwd, home };
}

/** The stated method, one unit of money at a time. */
function weightedByHand(seed: string, size: number) {
  const ids = Object.keys(AMOUNTS).sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  const units = ids.flatMap((id) => Array(AMOUNTS[id]).fill(id));
  const start = Number(BigInt(`0x${sha256(seed)}`) % BigInt(units.length));
  return Array.from({ length: size }, (_, k) => units[Math.floor((start + k * units.length) / size)]);
}

test('a sample is the one that its stated method gives', async () => {
  const { home } = await shop();
  for (const seed of ['1', 'audit 2026', "l'été"]) {
    const byKey = [...Object.keys(AMOUNTS), 'Y'].sort((a, b) =>
      sha256(`${seed}:${a}`) < sha256(`${seed}:${b}`) ? -1 : 1,
    );
    expect((await sample({ home, size: 3, seed })).items.map(({ id }) => id)).toEqual(byKey.slice(0, 3));

    const weighted = await sample({ home, size: 40, seed, weighted: true, currency: 'EUR' });
    expect(weighted.items.flatMap(({ id, hits }) => Array(hits).fill(id))).toEqual(weightedByHand(seed, 40));
    expect(weighted).toMatchObject({
      interval: 2681n,
      population: { items: 9, totals: [{ absolute_minor: 107_256n }] },
    });
  }
  await expect(sample({ home, size: 3, seed: 1, weighted: true })).rejects.toThrow('(1,072.56 EUR, 5,000 JPY)');

  // Half past eleven in UTC is the next day in Berlin.
  expect((await sample({ home, size: 5, seed: 1, from: '2026-01-21' })).items).toMatchObject([{ id: 'Y' }]);
  await expect(sample({ home, size: 5, seed: 1, from: '2026-01-03', to: '2026-01-20' })).rejects.toThrow(
    'has no orders',
  );
}, 120_000);

test('each item is traced to its files and lines, as far as the bank', async () => {
  const { cwd, home } = await shop();
  const places = async (of: string, id: string | RegExp) => {
    const { items } = await sample({ home, of, size: 20, seed: 1 });
    return items
      .find((item) => item.id.match(id))
      .trace.map(({ file, line }) => `${file}:${line}`)
      .sort();
  };
  const whole = ['bank.csv:3', 'orders.csv:3', 'stripe.csv:2', 'stripe.csv:3'];
  expect(await places('payments', 'ch_1')).toEqual(whole);
  expect(await places('refunds', 're_1')).toEqual(whole);
  expect(await places('payouts', 'po_1')).toEqual(['bank.csv:3', 'stripe.csv:2', 'stripe.csv:3']);
  expect(await places('breaks', 'order:D')).toEqual(['orders.csv:6']);

  const { items } = await sample({ home, of: 'bank', size: 3, seed: 1 });
  const filesOf = (amount: bigint) => items.find((item) => item.amount_minor === amount).trace.map(({ file }) => file);
  expect(filesOf(800n)).toEqual(['bank.csv', 'stripe.csv', 'stripe.csv']);
  expect(filesOf(499n)).toEqual(['bank.csv', 'orders.csv', 'bank.csv']);

  const out = join(cwd, 'sample');
  const lines = await sample({ home, of: 'bank', size: 1, seed: 1, weighted: true, out });
  expect(lines.items).toMatchObject([{ amount_minor: -50_000n, trace: [{ file: 'bank.csv', line: 2 }] }]);
  const read = (name: string) => readFileSync(join(out, name), 'utf8');
  expect(read('trace.csv')).toContain(`bank.csv,2,${sha256(readFileSync(join(cwd, 'bank.csv')))}`);
  expect(read('trace.csv')).not.toContain('Rent');
  expect(read('population.csv').trim().split('\n').at(-1)).toMatch(/,51299$/);
  expect(read('method.txt')).toContain('3 in EUR (-487.01, or 512.99 without signs)');
}, 120_000);

test('the items of a large sample, which are traced together, each have the rows that explain lists', async () => {
  const cwd = scratchFolder();
  const home = join(cwd, 'home');
  makeShop(cwd, { country: 'uk', seed: 5, orders: 600 });
  await reconcile({ cwd, home, input: ['jan', 'feb'], cutoff: '2026-03-01', timezone: 'Europe/London' });
  const { items } = await sample({ home, size: 400, seed: 1 });
  const ofEachLength = new Map(items.map((item) => [item.trace.length, item]));
  expect(ofEachLength.size).toBeGreaterThan(4);
  const placesIn = (rows) => rows.map(({ file, line }) => `${file}:${line}`);
  for (const { id, trace } of ofEachLength.values()) {
    const { timeline } = await explain(id, { home });
    expect(placesIn(trace.filter(({ kind }) => kind !== 'bank_line')), id).toEqual(placesIn(timeline));
  }
}, 240_000);
