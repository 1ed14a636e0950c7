import { expect, test } from 'vitest';
import { prune } from '../../dist/index.js';
import { startServe } from '../serve/support.js';
import { scratchFolder } from '../support/scratch.js';
import { apiAt, send } from './support.js';

const TILL = {
  name: 'Till',
  rows: 'payments',
  columns: { id: 'No', order: 'Order', date: 'Day', currency: { value: 'EUR' }, gross: 'Sum' },
};
const orders = (id: string, day: string) =>
  `order_id,currency,amount_minor,posted_at,received_at\n${id},EUR,1250,${day},${day}\n`;

test("a job's next upload starts from its files and options, whatever was pruned, repeated or failed since", async () => {
  const cwd = scratchFolder();
  const { url } = await startServe(cwd);
  const { api, refusal, finished } = apiAt(url);
  const upload = async (name: string, content: string) => (await api(`/uploads?name=${name}`, content)).id;

  const options = { timezone: 'Europe/Berlin', layouts: [TILL], tolerance: { EUR: '0.05' } };
  const till = { id: await upload('till.csv', 'No,Order,Day,Sum\nT1,o1,03/01/2026,12.50\n') };
  expect(await api(`/uploads/${till.id}/preview`, options)).toMatchObject({ read: null, table: { layout: 0 } });
  const settings = { dateOrder: 'day-first' };
  expect((await api(`/uploads/${till.id}/preview`, { ...options, settings })).read.totals).toEqual([
    { kind: 'capture', currency: 'EUR', rows: '1', amountMinor: '1250' },
  ]);
  const files = [{ id: await upload('orders.csv', orders('o1', '2026-01-02')) }, { ...till, settings }];
  await finished((await api('/runs', { ...options, name: 'shop', cutoff: '2026-02-01', files })).run);
  for (const { id } of files) await send(url, `/api/uploads/${id}`, { method: 'DELETE' });

  async function withKept(cutoff: string, ...added: string[]) {
    const job = await api('/upload-jobs/shop');
    const kept = job.files.map(({ id, role, settings }: Record<string, unknown>) => ({ id, role, settings }));
    const request = { ...job.options, name: 'shop', cutoff, files: [...kept, ...added.map((id) => ({ id }))] };
    return (await api('/runs', request)).run;
  }
  await finished(await withKept('2026-03-01', await upload('notes.csv', 'a,b\n1,2\n')), 'failed');
  const february = await finished(await withKept('2026-03-01', await upload('orders.csv', orders('o2', '2026-02-02'))));
  expect(february).toMatchObject({ counts: { orders: 2, ledger: 3 }, notices: [] });
  // The newest run is not the job's current result, which is all that this prune would keep of another job.
  const again = await finished(await withKept('2026-01-20', await upload('late.csv', orders('o3', '2026-01-09'))));
  await prune({ home: `${cwd}/.daybook`, keepLast: 1 });

  expect(await api('/upload-jobs')).toMatchObject({ jobs: [{ name: 'shop', run: again.id }] });
  expect(await api('/upload-jobs/shop')).toMatchObject({
    options,
    files: [
      { name: 'orders.csv', days: { first: '2026-01-02', last: '2026-01-02' } },
      { name: 'till.csv', settings, days: { first: '2026-01-03' } },
      { name: '(1) orders.csv', days: { first: '2026-02-02' } },
      { name: 'late.csv' },
    ],
  });
  expect(await refusal('/upload-jobs/other')).toBe('404 unknown_job');
  expect(await refusal(`/uploads/kept-${again.id}-9/preview`, {})).toBe('404 unknown_upload');
  expect(await refusal(`/uploads/kept-${again.id}-0/preview`, { layouts: ['till.yaml'] })).toBe('400 bad_request');
});
