import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { expectSameAsDownloads } from '../../pull/same-as-downloads.js';
import { ROOT } from '../../support/daybook.js';
import { scratchFolder } from '../../support/scratch.js';

test('the shared shop gives the same from the APIs as from its downloads, from both, and when killed at every page', async () => {
  const folder = scratchFolder();
  execFileSync('python3', [join(ROOT, '../shared/shop/make_shop.py'), folder, '--seed', '1', '--orders', '1000']);
  const [jan, feb] = ['jan', 'feb'].map((month) =>
    Object.fromEntries(
      readdirSync(join(folder, month)).map((name) => [name, readFileSync(join(folder, month, name), 'utf8')]),
    ),
  );
  const shop = { jan, feb, timezone: 'Europe/Berlin', paypalEnds: '2026-01-28T23:00' };
  await expectSameAsDownloads(shop, { killedIn: ['jan', 'feb'] });
});
