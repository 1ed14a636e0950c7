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
  'Command, embedded Temporal': ({ args, hasEngine }) => hasEngine && daybook(...args, '--engine', 'temporal'),
  Library: ({ call }) => library(...call),
};

export const section = {
  title: "A shop's month",
  about: `January of a generated shop with 2,000 and 20,000 orders in two months, with the peak memory of the last. The close
    has no run to make, so only reconciling uses Temporal. Every interface gives the same tables, balances and sample.`,
  columns: ['Step', ...Object.keys(INTERFACES)],
};

/** Each step as the command's arguments, as a call of the library, and with what it gives. */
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
      result: () => tableHashes(tables),
    },
    '`close`': {
      args: ['close', MONTH, ...flags(close)],
      call: ['closePeriod', MONTH, close],
      result: () => readFileSync(join(books, 'balances.csv'), 'utf8'),
    },
    '`bundle`': {
      args: ['bundle', MONTH, ...flags({ home, out: zip })],
      call: ['bundle', MONTH, { home, out: zip }],
    },
    // It checks itself: a bundle that does not replay exactly is refused.
    '`open`': { args: ['open', zip, '--home', opened], call: ['open', zip, { home: opened }] },
    '`sample`': {
      args: ['sample', ...flags(sample)],
      call: ['sample', sample],
      result: () => readFileSync(join(drawn, 'sample.csv'), 'utf8'),
    },
  };
}

/** For each interface and round, the time of each step that it has. Each step's result must be the same through all. */
function throughEach(steps, folder, rounds) {
  const expected = {};
  const wholeMonth = (perform) => () => {
    remove(folder);
    const times = {};
    for (const [name, step] of Object.entries(steps)) {
      times[name] = perform(step);
      if (!times[name] || !step.result) continue;
      expected[name] ??= step.result();
      assert.deepEqual(step.result(), expected[name], name);
    }
    return times;
  };
  const sides = Object.entries(INTERFACES).map(([name, perform]) => [name, wholeMonth(perform)]);
  return alternate(rounds, Object.fromEntries(sides));
}

export default async function* month({ folder, rounds, scaled, seed }) {
  const [shop, work] = pathsIn(folder, 'shop', 'work');
  const steps = stepsOn(join(shop, 'jan'), work);
  const sizes = [];
  for (const orders of new Set(ORDERS.map((size) => Math.max(scaled(size), FEWEST_ORDERS)))) {
    remove(shop);
    makeShop(shop, { country: COUNTRY, seed, orders });
    sizes.push(await throughEach(steps, work, rounds));
  }
  for (const name of Object.keys(steps)) {
    const cells = Object.keys(INTERFACES).map((through) => {
      const runs = sizes.map((size) => size[through].map((times) => times[name]));
      return runs[0][0] ? costBySize(runs) : '';
    });
    yield [name, ...cells];
  }
}
