import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { explain, replay, verify } from '../../dist/index.js';
import { fixtureHome, inHome } from '../audit/homes.js';
import { describe } from '../fixtures/store-2/describe.mjs';
import { ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

vi.mock('../../dist/core/version.js', () => ({ VERSION: '99.0.0' }));

const FIXTURE = join(ROOT, 'test/fixtures/store-2');
const { seal, ...expected } = JSON.parse(readFileSync(join(FIXTURE, 'expected.json'), 'utf8'));

test('a store of format 2 opens whole, with its runs, layers, decisions, closes and pulls', async () => {
  const home = fixtureHome(FIXTURE);
  expect(await verify({ home, seals: [seal] })).toMatchObject({ ok: true });
  expect(await describe(home, scratchFolder())).toEqual(expected);

  const reconciliations = expected.runs.filter(({ job }) => job === 'reconcile');
  const layers = await inHome(home, ({ steps }) =>
    reconciliations.flatMap(({ id }) => steps.checkpoint(id, 'aggregate').facts.below),
  );
  expect(layers).not.toEqual([]);
  const [pulled] = reconciliations;
  expect((await explain('PAY1', { home, run: pulled.id })).orders).toMatchObject([{ order_id: 'A', status: 'paid' }]);
});

test('a later release finds the bundle of its close unchanged, however it would word the pack', async () => {
  const { alterations, identical, newerRules, close } = await replay(join(FIXTURE, 'bundle.zip'));
  expect(alterations).toEqual([]);
  expect(identical || newerRules.length > 0).toBe(true);
  expect(close).toMatchObject({ period: '2026-02', restsOn: ['2026-01'], areAllFilesCompared: false });
});
