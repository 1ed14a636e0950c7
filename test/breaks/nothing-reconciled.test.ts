import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeBreakList } from '../../dist/cli/summaries/breaks.js';
import { listBreaks, reconcile } from '../../dist/index.js';
import { describeReconciliation } from '../../dist/reconcile/results/text.js';
import { bankFile } from '../matching/support.js';
import { scratchFolder } from '../support/scratch.js';
import { capturesCsv, ordersCsv } from '../support/shop.js';

const FILES = {
  'orders.csv': ordersCsv('o1,USD,1250'),
  'faulty.csv': ordersCsv('o1,Dollars,1250'),
  'captures.csv': capturesCsv('c1,o1,USD,1250'),
  'bank.csv': bankFile([{ id: 'T1', amount: '-3.00', day: '21', text: 'charges' }]),
};
const FEEDS = { orders: 'orders.csv', captures: 'captures.csv' };

/** The summary, the list of breaks and the report. */
async function verdictsOf(options: object) {
  const cwd = scratchFolder(FILES);
  const home = join(cwd, 'home');
  const { summary } = await reconcile({ cwd, home, out: 'out', cutoff: '2026-02-01', ...options });
  return [
    describeReconciliation(summary).join('\n'),
    describeBreakList(await listBreaks({ home }), {}).join('\n'),
    readFileSync(join(cwd, 'out/report.html'), 'utf8'),
  ];
}

test.each([
  ['no order in the files counts as of the cutoff', { ...FEEDS, cutoff: '2025-02-01' }],
  ['every order was left out as faulty', { orders: 'faulty.csv' }],
  ['only bank statements were given', { bank: 'bank.csv' }],
])('a run warns that nothing was reconciled if %s', async (cause, options) => {
  for (const text of await verdictsOf(options)) {
    expect(text).toContain(`Nothing was reconciled: ${cause}`);
    expect(text).not.toContain('No open breaks');
  }
});

test('a run whose orders are all paid has no such warning', async () => {
  const texts = await verdictsOf(FEEDS);
  expect(texts[0]).toContain('No open breaks');
  expect(texts.join()).not.toContain('was reconciled');
});
