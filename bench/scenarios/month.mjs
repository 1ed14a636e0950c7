import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { alternate, tableHashes } from '../compare.mjs';
import { library } from '../interfaces.mjs';
import { daybook, flags, inProject, pathsIn, remove } from '../processes.mjs';
import { costBySize } from '../report.mjs';
import { PROFILES } from '../shop/profiles.mjs';
import { FEWEST_ORDERS, makeShop } from '../shop/shop.mjs';

const ORDERS = [2000, 20_000];
const COUNTRY = 'nl';
const MONTH = '2026-01';

const INTERFACES = {
  'Command, direct': ({ args, hasEngine }) => daybook(...args, ...(hasEngine ? ['--engine', 'direct'] : [])),
  'Command, embedded Temporal': ({ args, hasEngine }) =>
    daybook(...args, ...(hasEngine ? ['--engine', 'temporal'] : [])),
  Library: ({ call }) => library(...call),
};

export const section = {
  title: "A shop's month",
  about: `January of a generated shop with 2,000 and 20,000 orders in two months, with the peak memory of the last. The close
    has no run to make, so only reconciling uses Temporal. All three give the same tables, balances and sample.`,
  columns: ['Step', ...Object.keys(INTERFACES)],
};

/** Each step as the command's arguments, and as a call of the library. */
function stepsOn(input, folder) {
  const [home, opened, zip] = pathsIn(folder, 'home', 'opened', 'month.zip');
  const [tables, books, drawn] = pathsIn(folder, 'tables', 'books', 'sample');
  const { zone, methods } = PROFILES[COUNTRY];
  const layouts = methods.cod ? [inProject('examples/layouts/cod-remittance.yaml')] : [];
  const run = { home, input, from: '2026-01-01', cutoff: '2026-02-01', timezone: zone.name };
  const output = { out: tables, format: 'parquet' };
  const close = { home, out: books, reason: 'timed', by: 'benchmark' };
  const sample = { home: opened, size: 25, seed: 'audit', out: drawn };
  return {
    'Reconcile, with matching': {
      args: ['reconcile', ...flags({ ...run, ...output }), ...layouts.flatMap((layout) => ['--layout', layout])],
      call: ['reconcile', { ...run, ...output, layouts }],
      hasEngine: true,
    },
    '`close`': { args: ['close', MONTH, ...flags(close)], call: ['closePeriod', MONTH, close], hasEngine: true },
    '`bundle`': {
      args: ['bundle', MONTH, ...flags({ home, out: zip })],
      call: ['bundle', MONTH, { home, out: zip }],
    },
    // It checks itself: a bundle that does not replay exactly is refused.
    '`open`': { args: ['open', zip, '--home', opened], call: ['open', zip, { home: opened }] },
    '`sample`': { args: ['sample', ...flags(sample)], call: ['sample', sample] },
  };
}

const resultsIn = (folder) => ({
  tables: tableHashes(join(folder, 'tables')),
  balances: readFileSync(join(folder, 'books/balances.csv'), 'utf8'),
  sample: readFileSync(join(folder, 'sample/sample.csv'), 'utf8'),
});

/** For each interface and round, the time of each step. */
function throughEach(input, folder, rounds) {
  let expected;
  const wholeMonth = (perform) => () => {
    remove(folder);
    const times = Object.entries(stepsOn(input, folder)).map(([name, step]) => [name, perform(step)]);
    expected ??= resultsIn(folder);
    assert.deepEqual(resultsIn(folder), expected);
    return Object.fromEntries(times);
  };
  const sides = Object.entries(INTERFACES).map(([name, perform]) => [name, wholeMonth(perform)]);
  return alternate(rounds, Object.fromEntries(sides));
}

export default async function* month({ folder, rounds, scaled, seed }) {
  const [shop, work] = pathsIn(folder, 'shop', 'work');
  const sizes = [];
  for (const orders of ORDERS) {
    remove(shop);
    makeShop(shop, { country: COUNTRY, seed, orders: Math.max(scaled(orders), FEWEST_ORDERS) });
    sizes.push(await throughEach(join(shop, 'jan'), work, rounds));
  }
  for (const step of Object.keys(stepsOn(shop, work))) {
    const cell = (through) => costBySize(sizes.map((runs) => runs[through].map((times) => times[step])));
    yield [step, ...Object.keys(INTERFACES).map(cell)];
  }
}
