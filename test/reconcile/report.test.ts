import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cutoffInWords, withTimesInWords } from '../../dist/core/plain-time.js';
import { acceptBreaks, exportRun, reconcile } from '../../dist/index.js';
import { capturesCsv, shopFolder } from '../support/shop.js';

test('the report has the money, the breaks and the seal, keeps markup as text, and needs no other file', async () => {
  const cwd = shopFolder({ 'captures.csv': capturesCsv('c1,o1,USD,1250', '<script>alert(1)</script>,o1,USD,77') });
  const feeds = { orders: 'orders.csv', captures: 'captures.csv' };
  const { seal } = await reconcile({ ...feeds, cutoff: '2026-02-01', cwd, home: join(cwd, 'home'), out: 'out' });

  const page = readFileSync(join(cwd, 'out/report.html'), 'utf8');
  for (const text of ['as of the end of 31 January 2026 (UTC)', '>12.50<', '>Order o2<', '<svg', seal])
    expect(page).toContain(text);
  expect(page).toContain('&lt;script&gt;');
  expect(page).not.toMatch(/<script|src=|href=|url\(/);
});

test('it names the shop and the files, keeps an offset, and says which decisions it has', async () => {
  const cwd = shopFolder({ 'captures.csv': capturesCsv('c1,o1,USD,1250') });
  const home = join(cwd, 'home');
  const job = { orders: 'orders.csv', captures: 'captures.csv', cutoff: '2026-02-01T00:00+01', shop: 'Tea & Co' };
  const pageIn = (folder: string) => readFileSync(join(cwd, folder, 'report.html'), 'utf8');
  const first = await reconcile({ ...job, cwd, home, out: 'first' });
  expect(first.summary).toMatchObject({ cutoff: '2026-01-31T23:00:00Z', timezone: 'UTC', offset: '+01:00' });
  for (const text of ['Reconciliation: Tea &amp; Co', 'the end of 31 January 2026 (UTC+01:00)', '>captures.csv<'])
    expect(pageIn('first')).toContain(text);
  expect(pageIn('first')).toMatch(/Decisions are as of \d+ \w+ \d{4} at \d\d:\d\d .* with no decision in force/);

  await acceptBreaks(['order:o2'], { home, reason: 'a gift', by: 'sales' });
  await exportRun(first.id, { home, out: join(cwd, 'again') });
  expect(pageIn('again')).toBe(pageIn('first'));
  await reconcile({ ...job, cwd, home, out: 'second' });
  expect(pageIn('second')).toMatch(/with 1 decision in force.*>Order o2 is accepted<.*>a gift<.*>sales</s);
});

test.each([
  ['2026-01-31T23:00:00Z', 'Europe/Berlin', 'the end of 31 January 2026 (Europe/Berlin)'],
  ['2026-01-01T05:30:00Z', '-05:30', 'the end of 31 December 2025 (UTC-05:30)'],
  ['2026-03-01T09:15:07Z', 'UTC', '1 March 2026 at 09:15:07 (UTC)'],
])('%s in %s is %s', (cutoff, zone, words) => {
  expect(cutoffInWords(cutoff, zone)).toBe(words);
});

test("a sentence's dates are put in words, and a file's name stays as it is", () => {
  expect(withTimesInWords('Rows of 2026-01-07.csv end on 2026-01-28.', 'UTC')).toBe(
    'Rows of 2026-01-07.csv end on 28 January 2026.',
  );
  expect(withTimesInWords('None covers 2026-01-08 to 2026-01-15.', 'UTC')).toBe(
    'None covers 8 January 2026 to 15 January 2026.',
  );
});
