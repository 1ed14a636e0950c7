import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inProject } from '../processes.mjs';
import { isoDate, JANUARY, MONTHS } from './calendar.mjs';
import { downloads } from './downloads.mjs';
import { PROFILES } from './profiles.mjs';
import { simulate } from './trade/simulate.mjs';
import { truthFiles } from './truth.mjs';

export const COUNTRIES = Object.keys(PROFILES);
export const FEWEST_ORDERS = 600;

/** An invented shop, as the text of each file in the folders `jan`, `feb` and `truth`. */
export function shopFiles({ country = 'uk', seed = 1, orders = 3000 } = {}) {
  if (!COUNTRIES.includes(country)) throw new Error(`The country must be one of ${COUNTRIES.join(', ')}.`);
  if (!Number.isInteger(seed)) throw new Error('The seed must be a whole number.');
  if (!Number.isInteger(orders) || orders < FEWEST_ORDERS) {
    throw new Error(`There must be at least ${FEWEST_ORDERS} orders, to have room for every scenario.`);
  }
  const books = simulate(PROFILES[country], seed, orders);
  return { jan: downloads(books, MONTHS.jan), feb: downloads(books, MONTHS.feb), truth: truthFiles(books) };
}

export function makeShop(directory, options) {
  for (const [folder, files] of Object.entries(shopFiles(options))) {
    mkdirSync(join(directory, folder), { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, folder, name), text);
  }
}

/** The arguments of the run for a month's close. February's reads both months' downloads. */
export function reconcileArguments(directory, country, month) {
  const { zone, methods } = PROFILES[country];
  const folders = month === 'jan' ? ['jan'] : ['jan', 'feb'];
  return [
    'reconcile',
    ...folders.flatMap((folder) => ['--input', join(directory, folder)]),
    ...(methods.cod ? ['--layout', inProject('examples/layouts/cod-remittance.yaml')] : []),
    ...['--from', isoDate(JANUARY), '--timezone', zone.name, '--cutoff', isoDate(MONTHS[month].end)],
  ];
}
