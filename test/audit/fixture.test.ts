import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explain, exportRun, replay, verify } from '../../dist/index.js';
import { daybook, ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { fixtureHome, inHome } from './homes.js';

const FIXTURE = join(ROOT, 'test/fixtures/store-1');
const expected = JSON.parse(readFileSync(join(FIXTURE, 'expected.json'), 'utf8'));

test('a store and a bundle of format 1 open, verify and replay', async () => {
  const home = fixtureHome(FIXTURE);
  expect(await verify({ home, seals: [expected.seal] })).toMatchObject({ ok: true, pruned: [expected.pruned] });
  for (const { id, job, counts } of expected.runs) {
    expect((await exportRun(id, { home, out: join(scratchFolder(), 'out') })).counts).toEqual(counts);
    const { identical, newerRules } = await replay(id, { home });
    expect(identical || (job === 'reconcile' && newerRules.length > 0), id).toBe(true);
  }
  expect((await explain('A-1005', { home, run: expected.runs[1].id })).orders[0].status).toBe('under_captured');
  expect(await inHome(home, ({ acceptances }) => acceptances.list())).toMatchObject([{ reason: 'goodwill' }]);

  // The one row that today's rules read otherwise is order "A 1012", whose id was invalid.
  const { alterations, tables } = await replay(join(FIXTURE, 'bundle.zip'));
  const differing = tables.filter(({ table }) => table !== 'accounting').flatMap(({ rows }) => rows);
  expect(alterations).toEqual([]);
  expect(new Set(differing.map(({ row }) => row.order_id ?? row.record_id))).toEqual(new Set(['A 1012']));
});

test('the chain can be checked from docs/storage.md alone', async () => {
  const entries = await inHome(fixtureHome(FIXTURE), ({ store }) => store.all('SELECT * FROM seals ORDER BY position'));
  let previous = '0'.repeat(64);
  for (const { position, kind, subject, content, sealed_at } of entries) {
    const text = JSON.stringify([position, kind, subject, content, sealed_at, previous]);
    previous = createHash('sha256').update(text).digest('hex');
  }
  expect(previous).toBe(expected.seal);
});

test('every command in docs/guides/auditing.md works, in order, and prints what the page shows', async () => {
  const page = readFileSync(join(ROOT, 'docs/guides/auditing.md'), 'utf8');
  const blocks = (language: string) =>
    [...page.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\n\`\`\``, 'gs'))].map(([, text]) => text);
  const cwd = scratchFolder();
  let printed = '';
  for (const line of blocks('sh').flatMap((block) => block.split('\n'))) {
    const [, ...words] = [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
    const { status, stdout, stderr } = await daybook(words, { cwd });
    expect(status, `${line}\n${stderr}`).toBe(0);
    printed += stdout;
  }
  expect(printed).toContain(blocks('text')[0]);
});
