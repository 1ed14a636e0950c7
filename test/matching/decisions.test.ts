import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTypedAmount } from '../../dist/files/read/values/typed-amount.js';
import {
  acceptBreaks,
  bundle,
  chooseVersion,
  listBreaks,
  matchPayment,
  reconcile,
  rejectMatch,
  replay,
  undoDecisions,
} from '../../dist/index.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { bankFile, matched, ordersFile, stripeFile } from './support.js';

const FILES = {
  'orders.csv': ordersFile([
    { name: '#1001', total: '40', at: '05 10:00:00' },
    { name: '#1002', total: '1200', at: '06 10:00:00', method: 'Bank Deposit' },
    { name: '#1003', total: '35', at: '07 10:00:00', method: 'Bank Deposit' },
    { name: '#1004', total: '60', at: '08 10:00:00', who: 'Ada Quill' },
    { name: '#1005', total: '60', at: '08 10:05:00', who: 'Ada Quill' },
    { name: '#1006', total: '25', at: '09 10:00:00', currency: 'USD' },
    { name: '#1007', total: '19', at: '09 11:00:00' },
  ]),
  'stripe.csv': stripeFile([
    { id: 'ch_text', amount: '40', at: '05 10:01:00', text: 'Order #1001' },
    { id: 'ch_either', amount: '60', at: '08 10:06:00', who: 'Ada Quill' },
    { id: 'ch_named', amount: '19', at: '09 11:01:00', order: '1007' },
  ]),
  'bank.csv': bankFile([
    { id: 'T1', amount: '1240.00', day: '20', text: 'with thanks' },
    { id: 'T2', amount: '-3.00', day: '21', text: 'charges' },
  ]),
};

const linksOf = ({ matches }) =>
  matches.map((row) => `${row.payment_id} ${row.order_id} ${row.amount_minor} ${row.method}`);
const transferIn = ({ breaks }) => breaks.find(({ source }) => source === 'bank');

test('an amount is read as people write it, or the fault is named', () => {
  const read = (text, currency = 'EUR') => Object.values(readTypedAmount(text, currency))[0];
  for (const text of ['1234.5', '1,234.50', '1.234,50', '1 234,50 €', "1'234.50", '€1234,5', '1234.50 eur']) {
    expect(read(text), text).toBe(123450n);
  }
  expect([read('1,200'), read('1.200', 'JPY'), read('1.25', 'KWD')]).toEqual([120000n, 1200n, 1250n]);
  expect(read('1.250', 'KWD')).toMatch('grouped digits or three decimals');
  expect(read('0.125')).toMatch('more decimals');
  expect([read('$12'), read('12 USD')]).toEqual(['is not in EUR', 'is not in EUR']);
  expect([read('0'), read('-5'), read('(5)')]).toEqual(Array(3).fill('is not more than zero'));
  expect([read(''), read('1,2,3'), read('1e3')]).toEqual(Array(3).fill('is not an amount'));
});

test('a match or a rejection that cannot hold is refused, and says why', async () => {
  const first = await matched(FILES);
  const { home } = first;
  const transfer = transferIn(first).id;
  const [debit] = (await first.run.table('bank')).filter((line) => line.amount_minor < 0n);
  const match = (payment, ...orders) => expect(matchPayment(payment, orders, { home })).rejects;
  const reject = (payment, ...orders) => expect(rejectMatch(payment, orders, { home })).rejects;

  await match('ch_none', '1001').toThrow('has no payment "ch_none"');
  await match(debit.line_id, '1001', '1002').toThrow('can only be the refund of one order');
  await match(transfer, '#1099').toThrow('has no order "#1099"');
  await match(transfer, '1006').toThrow('is in EUR, and #1006 is in USD');
  await match(transfer, '1002', '#1002').toThrow('#1002 is named twice');
  await match(transfer, '1002=much').toThrow('"much" is not an amount');
  await match(transfer, '1002=1200', '1003=40.01').toThrow('the amounts come to 1,240.01 EUR');
  await match('ch_either', '1004', '1005').toThrow('leave nothing of it for #1005');
  await reject('ch_named', '1007').toThrow('itself names #1007');
  await reject('ch_text', '1004').toThrow('neither linked nor suggested #1004');
  expect(await listBreaks({ home })).toMatchObject({ lastDecision: 0 });
});

test('matches and rejections count from the next run, replay without the log, and can be undone', async () => {
  const first = await matched(FILES);
  const { home, cwd } = first;
  const transfer = transferIn(first);
  const [sales, audit] = ['sales', 'audit'].map((by) => ({ home, by, reason: 'asked' }));
  expect(linksOf(first)).toEqual(['ch_text 701001 4000 reference']);

  await matchPayment(transfer.subject, ['#1002=1.200,00 €', '1003=35'], sales);
  await rejectMatch('ch_text', [], sales);
  await rejectMatch('capture:ch_either', ['1004'], sales);
  await expect(matchPayment(transfer.id, ['1002'], audit)).rejects.toThrow(`sales matched ${transfer.id}`);
  await expect(matchPayment('ch_either', ['1003'], audit)).rejects.toThrow('sales matched order:701003');
  await expect(matchPayment('ch_text', ['1001'], audit)).rejects.toThrow('sales rejected an order for');
  await expect(acceptBreaks([transfer.id], audit)).rejects.toMatchObject({ code: 'already_decided' });

  const open = await listBreaks({ home });
  expect(open.breaks.map(({ id }) => id)).not.toContain(transfer.id);
  const waiting = await listBreaks({ home, standing: ['open', 'decided'] });
  expect(transferIn(waiting).standing).toBe('decided');
  expect(open.tally.open + open.tally.decided).toBe(first.breaks.length);
  expect(waiting.pending.map(({ kind }) => kind)).toEqual(['match', 'reject', 'reject']);
  expect(transferIn(waiting).decisions).toMatchObject([{ by: 'sales', isPending: true }]);
  expect(waiting.breaks.find(({ subject }) => subject === 'ch_either').suggestions).toMatchObject([
    { order: '701005' },
  ]);
  const { stdout } = await daybook(['breaks', '--all', '--home', home], { cwd });
  expect(stdout).toContain('3 decisions wait for the next run');
  expect(stdout).toContain(`${transfer.id} is for #1002 (1,200.00 EUR) and #1003 (35.00 EUR) (sales)`);
  expect(stdout).toContain('decided by sales, and waits for the next run');

  // Under other paths, the job is known only by its evidence.
  const moved = Object.fromEntries(
    Object.entries(FILES).map(([name, text]) => [name.replace('stripe', 'cards'), text]),
  );
  const second = await matched(moved, cwd);
  const links = linksOf(second);
  expect(links).toContain(`${transfer.subject} 701002 120000 decision`);
  expect(links).toContain(`${transfer.subject} 701003 3500 decision`);
  expect(links.join()).not.toMatch(/ch_text 701001|ch_either 701004/);
  expect((await listBreaks({ home })).pending).toEqual([]);
  const rest = second.breaks.find(({ amount }) => amount === 500n);
  await expect(matchPayment(rest.id, ['1001'], sales)).rejects.toThrow(`a part of the payment ${transfer.id}`);
  await expect(rejectMatch(transfer.id, [], sales)).rejects.toThrow('sales matched');

  await undoDecisions(['#1003', 'ch_text', 'decision:3'], audit);
  expect((await listBreaks({ home })).pending.map(({ undoneBy }) => undoneBy)).toEqual([5, 6, 4]);
  const { file } = await bundle(second.run.id, { home, out: join(cwd, 'january.zip') });
  expect(await replay(file, { home: join(cwd, 'elsewhere') })).toMatchObject({ identical: true });
  expect(linksOf(await matched(FILES, cwd))).toEqual(linksOf(first));
});

test('with downloads too, a daily run equals a full one while decisions are made and undone', async () => {
  const quiet = Array.from({ length: 60 }, (_, index) => ({ number: `${900 + index}`, at: '02 10:00:00' }));
  const cwd = scratchFolder({
    ...FILES,
    'old-orders.csv': ordersFile(quiet.map(({ number, at }) => ({ name: `#${number}`, total: '7', at }))),
    'old-stripe.csv': stripeFile(
      quiet.map(({ number, at }) => ({ id: `ch_${number}`, amount: '7', at, order: number })),
    ),
    'corrected.csv': stripeFile([{ id: 'ch_named', amount: '19', at: '09 11:01:00', order: '1005' }]),
  });
  const home = join(cwd, 'home');
  const input = ['orders.csv', 'stripe.csv', 'old-orders.csv', 'old-stripe.csv', 'corrected.csv'];
  const runAt = (day) => reconcile({ cwd, home, input, bank: 'bank.csv', cutoff: `2026-01-${day}` });
  const capturedIn = async (run) => {
    const orders = (await run.table('orders')).filter(({ order_id }) => /^70100[1357]$/.test(order_id));
    return orders.map(({ captured_minor }) => Number(captured_minor));
  };
  expect(await capturedIn(await runAt(22))).toEqual([4000, 0, 0, 0]);
  const { breaks } = await listBreaks({ home, estimate: false });
  const { versions } = breaks.find(({ kind }) => kind === 'conflicting_id');

  await chooseVersion('ch_named', versions.find(({ parent }) => parent === '1007').number, { home });
  await matchPayment(transferIn({ breaks }).id, ['1003=35', '1002'], { home });
  await rejectMatch('ch_text', ['1001'], { home });
  const decided = await runAt(23);
  expect(await capturedIn(decided)).toEqual([0, 3500, 0, 1900]);
  await undoDecisions(['decision:1-3'], { home, reason: 'the wrong month' });
  const undone = await runAt(24);
  expect(await capturedIn(undone)).toEqual([4000, 0, 0, 0]);

  for (const { id, steps } of [decided, undone]) {
    expect(steps.find(({ name }) => name === 'scope').rows).toBeGreaterThan(0);
    expect(await replay(id, { home })).toMatchObject({ identical: true });
  }
});
