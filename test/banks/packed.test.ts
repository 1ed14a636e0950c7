import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundle, replay } from '../../dist/index.js';
import { lines, runIn } from '../exports/support.js';
import { workbookOf, zipOf } from '../formats/support.js';
import { text } from '../layouts/support.js';
import { scratchFolder } from '../support/scratch.js';

const MT940 = text(
  ...[':20:A', ':25:37040044/0532013000', ':28C:1', ':60F:C260112EUR100,00'],
  ...[':61:2601130113C3,12NINTNONREF', ':86:Zinsen', ':62F:C260113EUR103,12', '-'],
);

test('statements in a workbook and in an archive are read, and their bundle replays with its rules', async () => {
  const cwd = scratchFolder({
    'in/statements.zip': await zipOf({ 'january.sta': MT940 }),
    'in/savings.xlsx': await workbookOf({
      Account: [
        ['Statement of account'],
        [],
        ['Booking date', 'Description', 'Debit', 'Credit', 'Balance', 'Currency'],
        ['2026-01-05', 'Rent', 500.5, '', 499.5, 'EUR'],
        ['2026-01-06', 'Thanks', '', 1200.1, 1699.6, 'EUR'],
      ],
    }),
  });
  const home = join(scratchFolder(), 'home');
  const { run } = await runIn(cwd, { home, input: 'in', bankRules: { zinsen: 'interest' } });
  expect(lines(await run.table('bank'), 'amount_minor', 'status')).toEqual([
    '-50050 other_debit',
    '120010 unexplained',
    '312 rule',
  ]);
  expect(run.notices).toEqual([]);

  const out = join(scratchFolder(), 'run.zip');
  await bundle(run.id, { home, out });
  expect(await replay(out, { home: join(scratchFolder(), 'home') })).toMatchObject({ ok: true, identical: true });
});
