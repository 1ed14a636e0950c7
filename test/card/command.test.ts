import { expect, test } from 'vitest';
import { plot } from '../../dist/files/write/plot.js';
import { daybook } from '../support/daybook.js';
import { workspace } from './support.js';

test('the lag demo shows how complete the last days are, and plots the curves', async () => {
  const { cwd, read } = workspace();
  const { stdout } = await daybook(['demo', 'card-lag', '--out', 'out'], { cwd });
  expect(stdout).toMatch(/2026-01-30 +0 +53 +226 +23\.\d% +at most: the cap binds on 9 rows/);
  expect(read('out/arrival_curves.svg')).toContain('south, debit');
});

test('the redate demo shows what moved by weekday, and plots the totals', async () => {
  const { cwd, read } = workspace();
  const { stdout } = await daybook(['demo', 'card-redate', '--out', 'out'], { cwd });
  expect(stdout).toMatch(/Saturday +0 +2,234 +0\.00 +57,301\.11/);
  expect(read('out/daily_totals.svg')).toContain('Debit, re-dated');
});

const ROW = { txn_id: 'a', card_type: 'DEBIT', date: '2024-03-11', file_date: '2024-03-12', amount: 1 };

test('another cap reads nothing again', async () => {
  const { lag } = workspace();
  await lag({ input: [ROW], profile: {} });
  const { steps } = await lag({ input: [ROW], profile: {}, maxAdjustment: 2 });
  expect(steps.filter((step) => step.reused).map((step) => step.name)).toEqual(['parse']);
});

test('a run that changes nothing says why', async () => {
  const { lag, redate } = workspace();
  expect((await lag({ input: [ROW], profile: {} })).notices.join()).toContain('No row dated 2023-12-19 to 2024-02-13');
  expect((await redate({ input: [ROW], profile: {} })).notices.join()).toContain('No row has the card type "debit"');
});

test.each(['lines', 'bars'] as const)('%s keep text as text, and draw gaps and negative values', (kind) => {
  const text = '<script>"&\0';
  const svg = plot([
    { kind, title: text, caption: text, labels: [text, 'b', 'c'], series: [{ name: text, values: [-5, null, 12] }] },
  ]);
  expect(svg).not.toMatch(/<script|NaN|height="-/);
  expect(svg).toContain('&#60;script&#62;&#34;&#38;\uFFFD');
  expect(svg).toContain('>-5</text>');
});
