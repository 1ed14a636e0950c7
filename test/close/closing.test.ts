import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  acceptBreaks,
  checkPeriod,
  closePeriod,
  listDecisions,
  listPeriods,
  listRuns,
  matchPayment,
  prune,
  reconcile,
  reopenPeriod,
  undoDecisions,
  verify,
} from '../../dist/index.js';
import { repeatRun } from '../../dist/runs/repeat.js';
import { withHome } from '../../dist/runs/with-home.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { filesIn, ordersCsv, postings, stripeCsv, sums } from './support.js';

const ORDERS = [
  { name: '1001', at: '2026-01-05', total: 11_900, tax: 1900 },
  { name: '1002', at: '2026-01-06', total: 5000 },
];

// The first payout also pays 30.00 from December.
const PAID = [
  { id: 'ch_1', at: '2026-01-05', order: '1001', gross: 11_900, fee: 200, payout: 'po_1', due: '2026-01-08' },
  { id: 'po_1', at: '2026-01-08', kind: 'payout', gross: -14_700, payout: 'po_1', due: '2026-01-08' },
];
const SECOND = {
  id: 'ch_2',
  at: '2026-01-30',
  order: '1002',
  gross: 5000,
  fee: 100,
  payout: 'po_2',
  due: '2026-02-03',
};

function shop(files: Record<string, string>) {
  const cwd = scratchFolder(files);
  const home = join(cwd, 'home');
  const notices: string[] = [];
  const onNotice = (notice: string) => void notices.push(notice);
  return {
    cwd,
    home,
    notices,
    run: (cutoff: string, more = {}) => reconcile({ cwd, home, input: 'in', from: '2026-01-01', cutoff, ...more }),
    close: (month: string, more = {}) => closePeriod(month, { home, onNotice, by: 'controller', ...more }),
  };
}

const pottery = (money = [...PAID, SECOND]) =>
  shop({ 'in/orders.csv': ordersCsv(ORDERS), 'in/stripe.csv': stripeCsv(money) });

test('a month closes in order, over its breaks only with a reason, and can be reopened', async () => {
  const { cwd, home, run, close } = pottery(PAID);
  await run('2026-02-01');
  await expect(close('2999-01')).rejects.toMatchObject({ code: 'month_not_over' });
  await expect(close('January')).rejects.toThrow('"January" is not a month');
  await expect(close('2026-01')).rejects.toThrow(
    /2026-01 has 1 open break\s+Break.*\n#1002 +Unpaid +50.00 +EUR.*`reason`/s,
  );
  await expect(close('2026-01', { reason: ' ' })).rejects.toThrow('`reason` is empty');
  const check = await checkPeriod('2026-01', { home });
  expect(check).toMatchObject({ status: 'open', needsRun: null, obstacles: [{ code: 'open_breaks' }] });
  expect((await checkPeriod('2026-01', { home, reason: 'followed up' })).obstacles).toEqual([]);
  await expect(checkPeriod('2026-01', { home, reason: ' ' })).rejects.toThrow('is empty');
  expect(await listDecisions({ home })).toEqual([]);

  const first = await close('2026-01', { reason: 'chasing', out: join(cwd, 'first') });
  expect(first).toMatchObject({
    isNew: true,
    by: 'controller',
    openBreaks: { count: 1 },
    balances: check.preview.balances,
  });
  expect(readFileSync(join(cwd, 'first/balances.csv'), 'utf8')).toBe(
    'account,currency,opening_minor,sales_minor,refunds_minor,fees_minor,disputes_minor,other_minor,paid_out_minor,closing_minor\n' +
      'stripe,EUR,3000,11900,0,200,0,0,14700,0\n',
  );
  await expect(close('2026-03')).rejects.toThrow('2026-02 is still open');
  await expect(close('2025-12')).rejects.toThrow('the books begin with 2026-01');
  await expect(undoDecisions(['decision:1'], { home, reason: 'no' })).rejects.toThrow('daybook reopen');

  await close('2026-02', { reason: 'chasing' });
  await expect(reopenPeriod('2026-01', { home, reason: 'wrong' })).rejects.toThrow('Reopen 2026-02 first');
  await expect(reopenPeriod('2026-02', { home })).rejects.toThrow('`reason` is missing');
  for (const month of ['2026-02', '2026-01']) await reopenPeriod(month, { home, reason: 'a late file', by: 'auditor' });
  await expect(reopenPeriod('2026-01', { home, reason: 'again' })).rejects.toThrow('2026-01 is not closed');

  writeFiles(cwd, { 'in/late.csv': stripeCsv([SECOND]) });
  expect(await close('2026-01')).toMatchObject({ number: 2, corrections: [], balances: [{ closing_minor: 4900n }] });
  expect(await listPeriods({ home })).toMatchObject({
    next: '2026-02',
    periods: [
      {
        period: '2026-01',
        status: 'closed',
        closes: [{ seal: first.seal, reopened: { by: 'auditor' } }, { reopened: null }],
      },
      { period: '2026-02', status: 'reopened' },
    ],
  });

  await run('2026-04-01');
  expect((await prune({ home, keepLast: 1 })).removed).toEqual([]);
  await run('2026-05-01');
  expect((await prune({ home, keepLast: 1 })).removed).toHaveLength(1);
  rmSync(join(home, 'cache'), { recursive: true });
  await close('2026-01', { earlier: 1, out: join(cwd, 'kept') });
  expect(filesIn(join(cwd, 'kept'))).toEqual(filesIn(join(cwd, 'first')));
  expect(await verify({ home, seals: [first.seal] })).toMatchObject({ ok: true });
});

test('verify finds a close that was changed, or whose postings are damaged', async () => {
  const { home, run, close } = pottery();
  await run('2026-02-01');
  await close('2026-01');
  await withHome({ home }, async (opened) => {
    const [sealed] = opened.decisions.list({ kind: 'close' });
    opened.store.run("UPDATE part_chunks SET data = x'00' WHERE sha256 = ?", sealed.details.postings);
  });
  expect((await verify({ home })).damage).toMatchObject([
    { kind: 'close', problem: expect.stringContaining('2026-01') },
  ]);
  expect(await verify({ home, repair: true })).toMatchObject({ ok: true, repaired: [{ kind: 'close' }] });

  await withHome({ home }, ({ store }) => {
    store.run('DROP TRIGGER decisions_never_change');
    store.run("UPDATE decisions SET decided_by = 'somebody else'");
  });
  expect((await verify({ home })).damage).toMatchObject([{ kind: 'decision' }]);
  await expect(close('2026-01')).rejects.toMatchObject({ code: 'damaged' });
});

describe('the run that is closed', () => {
  test('is made if there is none, or if files or decisions are newer', async () => {
    const { cwd, home, run, close, notices } = pottery(PAID);
    await run('2026-01-20');
    expect(await checkPeriod('2026-01', { home })).toMatchObject({
      needsRun: expect.stringContaining('no run'),
      preview: null,
    });
    await expect(close('2026-01')).rejects.toMatchObject({ code: 'open_breaks' });
    await expect(close('2026-01')).rejects.toMatchObject({ code: 'open_breaks' });
    expect(await listRuns({ home })).toHaveLength(2);

    writeFiles(cwd, { 'in/more.csv': stripeCsv([{ ...SECOND, order: 'X-9' }]) });
    await expect(close('2026-01')).rejects.toThrow(/ch_2|#1002/);
    const { lastDecision } = await checkPeriod('2026-01', { home });
    await matchPayment('ch_2', ['1002'], { home, by: 'clerk' });
    rmSync(join(cwd, 'in'), { recursive: true });
    await expect(close('2026-01', { lastDecision })).rejects.toThrow('clerk has made a decision meanwhile');
    expect(await close('2026-01')).toMatchObject({ openBreaks: { count: 0 }, balances: [{ sales_minor: 16_900n }] });
    expect(notices.map((notice) => notice.replace(/ run [0-9a-f]{12}/, ' run'))).toEqual([
      'The job has no run at the end of 2026-01, so it is run now.',
      'The files have changed since run, so it is run now.',
      'Decisions have been made since run, so it is run now.',
      'The inputs are not where they were, so the files of run are used.',
    ]);
  });

  const catchUp = (path: string, id: string) =>
    withHome({ home: path }, (home) => repeatRun(home, home.runs.get(id), { engine: 'direct' }));
  const withSecondPayment = { balances: [{ sales_minor: 16_900n }] };

  test('has a download that was replaced before a run that only took in decisions', async () => {
    const { cwd, home, run, close } = pottery(PAID);
    const { id } = await run('2026-02-01');
    writeFiles(cwd, { 'in/stripe.csv': stripeCsv([...PAID, SECOND]) });
    await catchUp(home, id);
    expect(await close('2026-01', { reason: 'any' })).toMatchObject(withSecondPayment);
  });

  test('has the downloads of a folder that has taken the place of the old one', async () => {
    const { cwd, run, close } = pottery(PAID);
    writeFiles(cwd, { 'fresh/orders.csv': ordersCsv(ORDERS), 'fresh/stripe.csv': stripeCsv([...PAID, SECOND]) });
    await run('2026-02-01');
    renameSync(join(cwd, 'in'), join(cwd, 'old'));
    renameSync(join(cwd, 'fresh'), join(cwd, 'in'));
    expect(await close('2026-01', { reason: 'any' })).toMatchObject(withSecondPayment);
  });

  test('has a late file, although an older run has been repeated since it came', async () => {
    const { cwd, home, run, close } = pottery(PAID);
    const { id } = await run('2026-02-01');
    writeFiles(cwd, { 'in/late.csv': stripeCsv([SECOND]) });
    await run('2026-03-01');
    rmSync(join(cwd, 'in'), { recursive: true });
    await catchUp(home, id);
    expect(await close('2026-01', { reason: 'any' })).toMatchObject(withSecondPayment);
  });

  test('is no repeat of a run at another cutoff', async () => {
    const { home, run, close } = pottery();
    await catchUp(home, (await run('2026-03-01')).id);
    const closed = await close('2026-01');
    expect(await withHome({ home }, ({ runs }) => runs.get(closed.run).request.repeats)).toBeUndefined();
  });

  test("reads none of daybook's own results, although they lie among the downloads", async () => {
    const { cwd, run, close } = pottery();
    await run('2026-01-20', { out: 'in/results' });
    await close('2026-01', { out: join(cwd, 'in/january') });
    writeFiles(cwd, { 'in/january/misplaced.csv': ordersCsv([{ name: '1003', at: '2026-02-05', total: 700 }]) });
    const { files, notices } = await run('2026-03-01');
    expect(files.map(({ name }) => name)).toEqual(['in/january/misplaced.csv', 'in/orders.csv', 'in/stripe.csv']);
    expect(notices).toContain('The files that daybook wrote in in/january were passed over.');
  });

  test("has the month's files, and continues the closed books", async () => {
    const { cwd, run, close } = pottery();
    const order = { name: '1003', at: '2026-02-05', total: 700 };
    const charge = { id: 'ch_3', at: '2026-02-05', order: '1003', gross: 700 };
    writeFiles(cwd, { 'next/orders.csv': ordersCsv([order]), 'next/stripe.csv': stripeCsv([charge]) });
    await run('2026-02-01');
    const { jobId } = await run('2026-03-01', { input: ['in', 'next'] });
    await run('2026-02-01');
    await close('2026-01');
    await run('2026-03-01', { input: 'next', from: '2026-02-01' });
    await expect(close('2026-02')).rejects.toThrow(`2026-01 was closed in job ${jobId}`);
    expect(await close('2026-02', { job: jobId, reason: 'any' })).toMatchObject({
      balances: [{ opening_minor: 4900n, sales_minor: 700n }],
    });
  });

  test("is that of daybook.yaml's job, in its zone, although it never ran", async () => {
    // Noon in UTC on 31 January is already February in Auckland.
    const { cwd } = pottery([...PAID, { ...SECOND, at: '2026-01-31' }]);
    const job = 'job: reconcile, input: in, from: 2026-01-01, accounts: { sales: "Income:Pots" }, journal: hledger';
    writeFiles(cwd, { 'daybook.yaml': `timezone: Pacific/Auckland\njobs:\n  shop: { ${job} }\n` });
    const closed = await daybook(['close', '2026-01', '--reason', 'paid next month', '--out', 'january'], { cwd });
    expect(closed.stdout).toMatch(/^January 2026 is now closed by .*Auckland.*stripe +EUR +30.00 +119.00 .*Job: shop/s);
    const files = filesIn(join(cwd, 'january'));
    expect(files['journal.csv']).toContain('Income:Pots');
    expect(Object.keys(files).filter((name) => name.includes('hledger'))).toHaveLength(1);
    expect((await daybook(['periods'], { cwd })).stdout).toMatch(/2026-01 +closed .* 1 +paid next month/);
  });
});

test('a bank line that a late file explains moves no money in the next month', async () => {
  const { cwd, run, close } = pottery();
  const statement =
    'Date,Description,Amount,Currency\n2026-01-08,Stripe po_1,147.00,EUR\n2026-01-20,Stripe po_3,20.00,EUR\n';
  writeFiles(cwd, { 'bank.csv': statement });
  await run('2026-02-01', { bank: 'bank.csv' });
  await close('2026-01', { reason: 'any', opening: { bank: '0' } });
  const batch = { payout: 'po_3', due: '2026-01-20' };
  const late = [
    { id: 'ch_3', at: '2026-01-16', gross: 2000, ...batch },
    { id: 'po_3', at: '2026-01-20', kind: 'payout', gross: -2000, ...batch },
  ];
  writeFiles(cwd, { 'in/late.csv': stripeCsv(late) });
  expect((await close('2026-02', { reason: 'any', out: join(cwd, 'february') })).corrections).toEqual([
    { cause: 'late_file', records: 2 },
    { cause: 'rematched', records: 1 },
  ]);
  expect(filesIn(join(cwd, 'february'))['bank.csv']).not.toContain('movement');
});

describe('a reason does not close a month', () => {
  const sales = (month: string, days: number) =>
    Array.from({ length: days }, (_, day) => {
      const at = `2026-${month}-${String(day + 1).padStart(2, '0')}`;
      return { name: `${month}${day}`, id: `ch_${month}${day}`, order: `${month}${day}`, at, total: 1000, gross: 1000 };
    });
  const downloads = (orders, charges) => ({ 'in/orders.csv': ordersCsv(orders), 'in/stripe.csv': stripeCsv(charges) });
  const [JANUARY, FEBRUARY] = [sales('01', 29), sales('02', 28)];

  async function closedJanuary() {
    const opened = shop(downloads(JANUARY, JANUARY));
    await opened.run('2026-02-01');
    await opened.close('2026-01', { opening: { stripe: '0' } });
    return opened;
  }

  test("whose download has overwritten the last month's", async () => {
    const { cwd, close } = await closedJanuary();
    writeFiles(cwd, downloads([...JANUARY, ...FEBRUARY], FEBRUARY));
    await expect(close('2026-02', { reason: 'as ever' })).rejects.toMatchObject({
      code: 'records_missing',
      message: expect.stringContaining('are missing from in/stripe.csv'),
    });
    writeFiles(cwd, { 'in/stripe-january.csv': stripeCsv(JANUARY) });
    expect(await close('2026-02')).toMatchObject({ corrections: [], balances: [{ sales_minor: 28_000n }] });
  });

  test('from which a record has gone, until that is accepted', async () => {
    const { cwd, home, close } = await closedJanuary();
    writeFiles(cwd, downloads([...JANUARY, ...FEBRUARY], [...JANUARY.slice(1), ...FEBRUARY]));
    await expect(close('2026-02', { reason: 'as ever' })).rejects.toMatchObject({ code: 'records_missing' });
    await acceptBreaks(['in/stripe.csv'], { home, reason: 'a test payment' });
    expect((await close('2026-02', { reason: 'as ever' })).corrections).toEqual([{ cause: 'removed_row', records: 1 }]);
  });

  test('whose downloads were never added, unless they are said to be complete', async () => {
    const { close } = await closedJanuary();
    await expect(close('2026-02', { reason: 'as ever' })).rejects.toThrow(
      /no file has an order or a payment after 29 January 2026.*`complete`/s,
    );
    expect(await close('2026-02', { complete: true })).toMatchObject({
      notes: ['The last order or payment in the files is of 29 January 2026.'],
    });
  });
});

describe('an opening balance', () => {
  const unbatched = [PAID[0], SECOND].map(({ payout: _payout, due: _due, ...row }) => row);
  const bank = (...lines: string[]) =>
    `Date,Description,Amount,Currency\n${lines.map((line) => `${line},EUR\n`).join('')}`;

  test('is never taken for zero, and is given once', async () => {
    const { cwd, run, close } = pottery(unbatched);
    writeFiles(cwd, { 'bank.csv': bank('2026-01-02,Rent,-450.00', '2026-02-02,Rent,-450.00') });
    await run('2026-02-01', { bank: 'bank.csv' });
    await expect(close('2026-01', { reason: 'any' })).rejects.toThrow(
      'no file shows the balance of stripe at the start of 2026-01-01',
    );
    await expect(close('2026-01', { opening: { paypal: '0' } })).rejects.toThrow('Name one of "stripe", "bank"');
    await expect(close('2026-01', { opening: { stripe: '1.005' } })).resolves.toMatchObject({
      balances: [{ opening_minor: 100_500n, closing_minor: 117_100n }],
      notes: [expect.stringContaining('given by hand'), expect.stringContaining('count from zero')],
    });

    await expect(close('2026-02', { opening: { stripe: '5' } })).rejects.toThrow('than the last close, 1,171.00 EUR');
    const february = await close('2026-02', { opening: { bank: '-20,50 €' }, out: join(cwd, 'february') });
    expect(february.corrections).toEqual([{ cause: 'opening', records: 1 }]);
    expect(filesIn(join(cwd, 'february'))['bank.csv'].split('\n').slice(1, 4)).toEqual([
      ',EUR,opening,Opening balance (given by hand),,-2050',
      ',EUR,movement,Other money out,1,-45000',
      ',EUR,closing,Closing balance in the books,,-47050',
    ]);
    expect(february.balances).toMatchObject([{ opening_minor: 117_100n, closing_minor: 117_100n }]);
    expect(sums(await postings(join(cwd, 'home')))['bank EUR']).toBe(-2050 - 45_000);
  });

  test('of zero is said aloud where no row states a payout, and gives way to the user', async () => {
    const { home, run, close } = pottery([PAID[0], SECOND]);
    await run('2026-02-01');
    expect((await checkPeriod('2026-01', { home })).preview).toMatchObject({
      balances: [{ opening_minor: 0n, paid_out_minor: 11_700n, closing_minor: 4900n }],
      notes: [expect.stringContaining('the balance before the first row as zero')],
    });
    expect(await close('2026-01', { opening: { Stripe: '10' } })).toMatchObject({
      balances: [{ closing_minor: 5900n }],
    });
  });

  test('holds all that is older than the first month', async () => {
    const { home, run, close } = pottery(PAID.concat({ ...SECOND, at: '2026-02-10', due: '2026-03-03' }));
    await run('2026-03-01');
    await expect(close('2026-02')).rejects.toThrow('Close 2026-01 first. Or give `first`');
    expect(await close('2026-02', { first: true })).toMatchObject({
      corrections: [],
      balances: [{ opening_minor: 0n, sales_minor: 5000n, closing_minor: 4900n }],
    });
    const all = await postings(home);
    expect(sums(all)).toEqual({ 'clearing stripe EUR': 4900, 'fees stripe EUR': 100, 'opening EUR': -5000 });
    expect(all.find(({ event, role }) => event === 'opening' && role === 'receivable')).toMatchObject({
      order_number: '#1002',
      belongs_to: '2026-01-06',
    });
  });
});
