import { expect, test } from 'vitest';
import { checkPeriod, closePeriod } from '../../dist/index.js';
import { at, ordersCsv, shopJob, vendors } from './support.js';

const payment = (id: string, time: string) => ({
  transaction_info: {
    ...{ transaction_id: id, invoice_id: id, transaction_event_code: 'T0006', transaction_status: 'S' },
    transaction_initiation_date: new Date(at(time)).toISOString(),
    transaction_amount: { currency_code: 'EUR', value: '10.00' },
  },
});

test('a month is closed only once its pull is complete, and its run is not repeated without a reason', async () => {
  const { paypal, sources, setClock } = await vendors('2026-02-01T01:00');
  paypal.transactions.set('A', payment('A', '2026-01-31T09:00')).set('B', payment('B', '2026-01-31T23:30'));
  const job = shopJob(
    { orders: 'orders.csv', pull: { paypal: sources.paypal }, quietDays: { paypal: 'any', orders: 'any' } },
    { 'orders.csv': ordersCsv('A,EUR,1000', 'B,EUR,1000') },
  );
  const options = { config: job.config, home: job.home, opening: { paypal: '0' } };
  const close = () => closePeriod('2026-01', { ...options, engine: 'direct', reason: 'being chased' });
  await expect(close()).rejects.toThrow(/pull from paypal is incomplete.*three hours/s);
  expect(await checkPeriod('2026-01', options)).toMatchObject({
    obstacles: expect.arrayContaining([expect.objectContaining({ code: 'pull_incomplete' })]),
    needsRun: expect.stringContaining('could not pull all of 2026-01'),
  });

  setClock('2026-02-01T04:00');
  await job.run();
  expect(await checkPeriod('2026-01', options)).toMatchObject({ obstacles: [], needsRun: null });
  await job.pull();
  expect((await checkPeriod('2026-01', options)).needsRun).toContain('The files have changed');
  expect((await close()).balances).toMatchObject([{ account: 'paypal', sales_minor: 2000n }]);
});
