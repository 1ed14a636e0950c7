import { execFileSync } from 'node:child_process';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { closedShop, REASON } from '../books/shop.js';
import { scratchSession } from '../support/scratch.js';
import { written } from '../writers/support.js';

// Commas, double quotes, UTF-8, each cell as it is shown, and every sheet.
const AS_SHOWN = 'csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true,false,false,-1';

/** What a person sees on each sheet. */
function openedInLibreOffice(workbook: string) {
  const folder = dirname(workbook);
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`;
  const options = { stdio: 'pipe', env: { ...process.env, LC_ALL: 'en_US.UTF-8' } } as const;
  execFileSync('soffice', [profile, '--headless', '--convert-to', AS_SHOWN, '--outdir', folder, workbook], options);
  const session = scratchSession();
  return async (sheet: string) => {
    const path = join(folder, `${basename(workbook, '.xlsx')}-${sheet}.csv`);
    const rows = await session.all<object>(
      sql`FROM read_csv(${path}, header = false, all_varchar = true, delim = ',')`,
    );
    return rows.map(Object.values);
  };
}

test('LibreOffice shows formulas as text, and every digit', async () => {
  const texts = [
    '=1+1',
    '+1',
    '@A1',
    '007',
    '1e3',
    ' padded ',
    '_x0041_',
    '_x0041_x0042_',
    '_x9_',
    'a\x01b',
    'a\nb',
    '😀',
  ];
  const rows = sql`
    SELECT unnest(${texts}) AS text, 9007199254740993 AS huge, 999999999999999 AS large, 12.50 AS price,
      DATE '1900-03-01' AS day, DATE '1899-01-01' AS early, TIMESTAMP '2026-01-31 23:59:59' AS second,
      TIMESTAMP '2026-01-31 23:59:59.999' AS milli, TIMESTAMP '2026-01-31 23:59:59.999999' AS micro`;
  const amounts = ['USD', 'JPY', 'KWD'].map((currency) => ({ minor: 1234500n, currency }));
  const sections = [{ header: ['a', 'b', 'c'], rows: [amounts] }];
  const sheet = openedInLibreOffice(
    await written('xlsx', rows, { overview: { title: '=2+2', lead: [], sections, notes: [] } }),
  );

  const figures = [
    '9007199254740993',
    '999999999999999',
    '12.50',
    '1900-03-01',
    '1899-01-01',
    '2026-01-31 23:59:59',
    '2026-01-31 23:59:59.999',
    '2026-01-31T23:59:59.999999Z',
  ];
  const summary = await sheet('Summary');
  expect((await sheet('things')).slice(1)).toEqual(texts.map((text) => [text, ...figures]));
  expect(summary[0]?.[0]).toBe('=2+2');
  expect(summary.map((row) => row.slice(0, 3))).toContainEqual(['12,345.00', '1,234,500', '1,234.500']);
});

test("LibreOffice shows a closed month's pack with its days, amounts and texts", { timeout: 180_000 }, async () => {
  const sheet = openedInLibreOffice(join((await closedShop()).january, 'pack.xlsx'));
  const filled = async (name: string) => (await sheet(name)).map((row) => row.filter(Boolean));

  expect((await filled('Summary'))[0]).toEqual(['Pots & <Pans>: January 2026']);
  expect(await filled('Receivables by age')).toEqual(
    expect.arrayContaining([
      ['#1003', '7 Jan 2026', '24', 'Unpaid', 'Open', 'EUR', '1,234.56', '1,234.56'],
      ['Total', 'EUR', '1,274.56', '0.00', '0.00', '0.00', '1,274.56'],
    ]),
  );
  expect((await filled('Decisions')).flat()).toContain(REASON);
  expect(await filled('Journal')).toContainEqual(['Total', 'EUR', '2,656.56', '2,656.56']);
});
