import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkCloses } from '../../close/shops.js';
import { ROOT } from '../../support/daybook.js';
import { scratchFolder } from '../../support/scratch.js';

// A shop from a generator that shares no code with this project.
const GENERATOR = join(ROOT, '../shared/shop/make_shop.py');

test.each([1, 2])('the closes of shop %d give its fees and balances', async (seed) => {
  const cwd = scratchFolder();
  execFileSync('python3', [GENERATOR, cwd, '--seed', String(seed), '--orders', '3000']);
  const layouts = [join(ROOT, 'examples/layouts/cod-remittance.yaml')];
  const { jan, feb } = await checkCloses(cwd, { timezone: 'Europe/Berlin', layouts, late: 'paypal' });
  expect(jan.corrections).toEqual([]);
  // The generator edits two of January's orders after its close.
  expect(feb.corrections).toContainEqual({ cause: 'changed_row', records: 2 });
});
