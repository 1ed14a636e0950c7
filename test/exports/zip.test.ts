import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { inspect, reconcile } from '../../dist/index.js';
import { Evidence } from '../../dist/store/evidence.js';
import { zipOf } from '../formats/support.js';
import { scratchFolder } from '../support/scratch.js';
import { balances, orders, paypal, runIn, shopifyTransactions } from './support.js';

const sale = (id: string, order: string) =>
  `13/01/2026,10:00:00,CET,Website Payment,Completed,EUR,10.00,0,${id},,${order}`;

const runOnZip = (zip: Buffer) =>
  runIn(scratchFolder({ 'o.csv': orders('a 1000', 'b 1000'), 'Download.ZIP': zip }), { input: '.' });

test('a ZIP download is read as the folder of its files', async () => {
  const zip = await zipOf({
    'Download2.CSV': paypal(sale('T2', 'b')),
    'Download1.CSV': paypal(sale('T1', 'a')),
    '__MACOSX/._Download1.CSV': '\0',
    'Statement.pdf': '%PDF-',
  });
  const result = await runOnZip(zip);
  expect(balances(result)).toEqual(['a 1000 0 paid', 'b 1000 0 paid']);
  expect(JSON.stringify(result.run.notices)).toContain('Download.ZIP/Statement.pdf was passed over');

  const inspection = await inspect(join(scratchFolder({ 'a.zip': zip }), 'a.zip'));
  expect(inspection).toMatchObject({ layout: 'a PayPal activity download', records: 1 });
});

test('an archive is unpacked once, unless its evidence is lost or the run is a full one', async () => {
  const zip = await zipOf({ '1.csv': paypal(sale('T1', 'a')), 'Statement.pdf': '%PDF-' });
  const cwd = scratchFolder({ 'in/o.csv': orders('a 1000'), 'in/Download.ZIP': zip });
  const home = join(cwd, 'home');
  const keep = vi.spyOn(Evidence.prototype, 'keep');
  const filesUnpacked = async (options = {}) => {
    keep.mockClear();
    const { summary, notices } = await reconcile({ cwd, home, input: 'in', cutoff: '2026-02-01', ...options });
    expect(summary.orders).toEqual({ paid: 1 });
    expect(notices.join()).toContain('in/Download.ZIP/Statement.pdf was passed over');
    return keep.mock.calls.length - ['o.csv', 'Download.ZIP'].length;
  };
  expect([await filesUnpacked(), await filesUnpacked(), await filesUnpacked({ full: true })]).toEqual([1, 0, 1]);
  rmSync(join(home, 'evidence'), { recursive: true });
  expect(await filesUnpacked()).toBe(1);
  keep.mockRestore();
});

test('overlapping files in one archive count their rows without ids once', async () => {
  const row = 'a,#a,sale,manual,2026-01-02 10:00:00 +0000,success,10.00,EUR';
  const zip = await zipOf({ '1.csv': shopifyTransactions(row), '2.csv': shopifyTransactions(row) });
  expect(balances(await runOnZip(zip))[0]).toBe('a 1000 0 paid');
});

test('a fault is placed in its own file and line', async () => {
  const zip = await zipOf({ '1.csv': paypal(sale('T1', 'a')), '2.csv': paypal(sale('T2', 'b'), 'cut,short') });
  await expect(runOnZip(zip)).rejects.toThrow('Download.ZIP/2.csv:3');
});

test('an archive that is cut short, changed or empty is refused', async () => {
  const zip = await zipOf({ '1.csv': paypal(sale('T1', 'a')) });
  await expect(runOnZip(zip.subarray(0, 60))).rejects.toThrow('damaged or cut short');

  const checksumAt = zip.indexOf('PK\x01\x02') + 16;
  zip[checksumAt] ^= 1;
  await expect(runOnZip(zip)).rejects.toThrow('1.csv fails its checksum');
  await expect(runOnZip(await zipOf({ 'a.pdf': '%PDF-' }))).rejects.toThrow('holds no data file');
});
