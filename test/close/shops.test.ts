import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROFILES } from '../../bench/shop/profiles.mjs';
import { COUNTRIES, makeShop } from '../../bench/shop/shop.mjs';
import { ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { checkCloses } from './shops.js';

test.each(COUNTRIES)('the closes of the generated shop in %s give its fees and balances', async (country) => {
  const cwd = scratchFolder();
  makeShop(cwd, { country, seed: 3, orders: 600 });
  const { zone, methods, endsEarly, card } = PROFILES[country];
  const { feb } = await checkCloses(cwd, {
    timezone: zone.name,
    layouts: methods.cod ? [join(ROOT, 'examples/layouts/cod-remittance.yaml')] : [],
    late: endsEarly === 'card' ? card.processor : endsEarly,
  });
  // The bank's statements state their balances, and February's lines lead to them.
  expect(feb.notes).toEqual([]);
});
