// What the command line says to someone who has not read the docs.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { daybook } from './support/daybook.js';
import { scratchFolder, writeFiles } from './support/scratch.js';

const inFolder = (cwd: string) => (line: string) =>
  daybook(line.split(' '), { cwd, env: { DAYBOOK_ENGINE: 'direct' } });

test.each([
  ['normalize events.jsonl', 'normalize does not expect "events.jsonl"\nPut a flag such as --input before a path'],
  ['sql SELECT 1', 'sql does not expect "1"\nQuote a value that has spaces.'],
  [
    'demo --out january.XLSX',
    'looks like a file\nName a folder and give the format, such as --out results --format xlsx',
  ],
  ['reconsile', 'Did you mean reconcile?'],
])('"%s" is refused, and leaves nothing behind', async (line, message) => {
  const cwd = scratchFolder();
  expect(await inFolder(cwd)(line)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(readdirSync(cwd)).toEqual([]);
});

test('the commands that follow a run find it', async () => {
  const run = inFolder(scratchFolder());
  const [, hint, id] = /\nNext, .* open breaks: daybook (breaks (\w+) .*)\n$/.exec(
    (await run('demo --home books')).stdout,
  );
  expect((await run(hint)).stdout).toContain('order:A-1010');
  expect((await run('show --home books')).stdout).toContain(id);
  expect((await run('export --home books --out all.parquet --format parquet')).stdout).toContain(id);
  expect((await run('retry latest --home books')).stderr).toContain('there is nothing to retry');
  expect((await run('replay latest --home books --cutoff 2026-01-20')).stdout).not.toContain('daybook breaks');
});

test('retrying after a fix to the file says why the fix is not seen', async () => {
  const cwd = scratchFolder({ 'orders.csv': 'order_id\nA-1\n' });
  const run = inFolder(cwd);
  await run('reconcile --orders orders.csv --cutoff 2026-02-01');
  writeFiles(cwd, { 'orders.csv': 'order_id,currency,amount_minor,posted_at,received_at\n' });
  const { status, stderr } = await run('retry latest');
  expect(status).toBe(2);
  expect(stderr).toMatch(/sees no later edit.*repeat the original command/s);
});
