import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { writeCsv } from '../../dist/files/write/text.js';
import { inHome } from '../audit/homes.js';
import { read } from '../formats/support.js';
import { scratchFolder } from '../support/scratch.js';

/** Opens a file in LibreOffice and saves it in another format. */
function savedAgain(folder: string, name: string, ...how: string[]) {
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`;
  execFileSync('soffice', [profile, '--headless', ...how, '--outdir', 'saved', name], { cwd: folder, stdio: 'pipe' });
}

const TYPED = `Orders for January,,,,
,,,,
Order ID,Currency,Total,Posted At,Received At
007,usd,"1,234.50",2026-01-15 14:30:05,01/16/2026
"a,b",JPY,=100*3,2026-01-02 00:00:00,01/03/2026
é,KWD,1.234,2026-01-31 23:59:59,02/01/2026
Total,,=SUM(C4:C6),,
`;

test('a sheet that LibreOffice saved, as XLSX and then as CSV, reads right', async () => {
  const folder = scratchFolder({ 'orders.csv': TYPED });
  // Commas, UTF-8, a first column of text, American English, with dates and formulas recognised.
  const typing = '--infilter=CSV:44,34,76,1,1/2,1033,false,true,false,false,false,0,true';
  savedAgain(folder, 'orders.csv', typing, '--convert-to', 'xlsx');
  savedAgain(folder, 'saved/orders.xlsx', '--convert-to', 'csv:Text - txt - csv (StarCalc):59,34,76');

  for (const name of ['orders.xlsx', 'orders.csv']) {
    const found = await read(readFileSync(join(folder, 'saved', name)), { mapping: { columns: { amount: 'Total' } } });
    expect(found.rows).toEqual([
      ['007', null, 'USD', '123450', '2026-01-15 14:30:05', '2026-01-16 00:00:00'],
      ['a,b', null, 'JPY', '300', '2026-01-02 00:00:00', '2026-01-03 00:00:00'],
      ['é', null, 'KWD', '1234', '2026-01-31 23:59:59', '2026-02-01 00:00:00'],
    ]);
    expect(found.notices).toEqual(['line 7 is a totals row, and was left out']);
  }
});

test('LibreOffice, splitting at semicolons and tabs, runs nothing in a CSV file that daybook wrote', async () => {
  const folder = scratchFolder();
  const rows = sql`SELECT 1 AS n, unnest(${['a;=300+33;', 'a\t=300+33\t', 'a,\n=300+33;']}) AS note`;
  await inHome(join(folder, 'home'), ({ tables }) =>
    tables.withSession((session) => writeCsv(session, rows, join(folder, 'inert.csv'))),
  );
  writeFileSync(join(folder, 'bare.csv'), readFileSync(join(folder, 'inert.csv'), 'utf8').replaceAll("'", ''));

  const results = (name: string) => {
    const splitting = '--infilter=CSV:59/9,34,76,1,,1033,false,true,false,false,false,0,true';
    savedAgain(folder, name, splitting, '--convert-to', 'csv');
    return readFileSync(join(folder, 'saved', name), 'utf8').match(/333/g) ?? [];
  };
  expect(results('bare.csv')).toHaveLength(3);
  expect(results('inert.csv')).toHaveLength(0);
});
