import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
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
