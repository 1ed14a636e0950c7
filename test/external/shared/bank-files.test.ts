import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { statementFormatOf } from '../../../dist/sources/banks/statement-file.js';
import { readPath } from '../../banks/support.js';
import { ROOT } from '../../support/daybook.js';

// Public sample statements, which stay out of this project, against totals that were summed without daybook.
const FOLDER = join(ROOT, '../shared/bank-files');

type Totals = Record<'credits' | 'debits', Record<string, number>>;
const CONTROLS = Object.entries<Totals>(JSON.parse(readFileSync(join(FOLDER, 'expected.json'), 'utf8')));

test.each(CONTROLS.filter(([name]) => !name.startsWith('csv/')))('%s gives its totals', async (name, control) => {
  expect(statementFormatOf(join(FOLDER, name))).toBe(name.split('/')[0]);
  const totals: Totals = { credits: {}, debits: {} };
  for (const { currency, amountMinor } of (await readPath(join(FOLDER, name))).lines) {
    const side = amountMinor > 0n ? totals.credits : totals.debits;
    if (amountMinor !== 0n) side[currency] = (side[currency] ?? 0) + Math.abs(Number(amountMinor));
  }
  expect(totals).toEqual({ credits: control.credits, debits: control.debits });
});

test.each([
  'camt/052-v02-german.xml',
  'camt/053-v02-abn-amro.xml',
  'camt/053-v02-ing.xml',
  'mt940/german-reversal.sta',
  'mt940/three-currencies.sta',
  'bai2/moov-sample3.bai',
  'bai2/svb.bai',
])('in %s, each opening balance and its lines make the closing balance', async (name) => {
  const { lines, statements } = await readPath(join(FOLDER, name));
  for (const { position, opening, closing } of statements) {
    const own = lines.filter(({ statement }) => statement === position);
    expect(closing).not.toBeNull();
    expect(own.reduce((sum, line) => sum + line.amountMinor, opening?.amountMinor ?? 0n)).toBe(closing?.amountMinor);
  }
});

test('no table is taken for one of these formats', () => {
  const tables = CONTROLS.map(([name]) => name).filter((name) => name.startsWith('csv/'));
  expect(new Set(tables.map((name) => statementFormatOf(join(FOLDER, name))))).toEqual(new Set([undefined]));
});
