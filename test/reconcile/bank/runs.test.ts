import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explain, listBreaks, reconcile, replay } from '../../../dist/index.js';
import { bank, itemized, lines, orders, runIn } from '../../exports/support.js';
import { scratchFolder } from '../../support/scratch.js';

const payout = (id: string, amount: number, day: string) =>
  `txn_${id},2026-${day} 00:00:00,payout,po_${id},,,eur,${-amount},0,${-amount},,2026-${day} 00:00:00`;

async function run(files: Record<string, string>, options = {}) {
  const [cwd, home] = [scratchFolder(files), join(scratchFolder(), 'home')];
  const given = (isBank: boolean) => Object.keys(files).filter((name) => name.startsWith('bank') === isBank);
  const inputs = { bank: given(true), ...(given(false).length > 0 && { input: given(false) }) };
  const result = await runIn(cwd, { home, cutoff: '2026-04-01', ...inputs, ...options });
  const { breaks } = await listBreaks({ home });
  return { ...result, home, breaks: breaks.map(({ id, kind, amount }) => `${id} ${kind} ${amount}`).sort() };
}

test('every line ends in one place, and each cause is one break', async () => {
  const {
    run: done,
    deposits,
    breaks,
    home,
  } = await run(
    {
      'stripe.csv': itemized(
        ...[payout('a', 98, '01-08'), payout('b', 49, '01-09'), payout('c', 300, '01-13'), payout('d', 700, '01-15')],
        ...[payout('e', -25, '01-20'), payout('f', 11, '01-21'), payout('g', 5, '02-10')],
      ),
      'bank.csv': [
        'Id,Date,Description,Amount,Currency',
        'L1,2026-01-09,STRIPE K7Q2MX,147.00,EUR',
        'L2,2026-01-13,STRIPE,299.50,EUR',
        'L3,2026-01-15,STRIPE,700.00,EUR',
        'L4,2026-01-19,Storno,-700.00,EUR',
        'L5,2026-01-20,STRIPE,-25.00,EUR',
        'L6,2026-01-22,Thank you from Ann Example,5000.00,EUR',
        'L7,2026-01-29,INTÉRÊTS  créditeurs,3.12,EUR',
        'L8,2026-01-30,Rent,-500.00,EUR',
      ].join('\n'),
    },
    { bankRules: { 'interets crediteurs': 'interest', int: 'shorter', stripe: 'not a payout' } },
  );
  expect(
    lines((await done.table('bank')) as never, 'line_id', 'amount_minor', 'status', 'matched_to', 'matched_by'),
  ).toEqual([
    'L1 14700 payout po_a po_b sum',
    'L2 29950 payout po_c nearest',
    'L3 70000 payout po_d amount',
    'L4 -70000 payout po_d amount',
    'L5 -2500 payout po_e amount',
    'L6 500000 unexplained - -',
    'L7 312 rule interest -',
    'L8 -50000 other_debit - -',
  ]);
  expect(lines(deposits, 'status').join(' ')).toBe('matched matched differs reversed matched missing waiting');
  expect(breaks).toEqual([
    'bank:L6 unexplained_credit 500000',
    'download:bank download_incomplete 500',
    'payout:stripe:po_c:EUR payout_differs 50',
    'payout:stripe:po_d:EUR payout_reversed 70000',
    'payout:stripe:po_f:EUR payout_missing 1100',
  ]);
  expect(done.summary.breaks).toMatchObject({ waiting: 1, downloads: [{ id: 'download:bank', records: 1 }] });

  expect(await explain('bank:L6', { home })).toMatchObject({
    kind: 'bank',
    lines: [{ status: 'unexplained' }],
    listings: [{ file: 'bank.csv', line: 7 }],
    breaks: [{ id: 'bank:L6' }],
  });
  expect(await explain('L2', { home })).toMatchObject({ payouts: ['po_c'], breaks: [{ kind: 'payout_differs' }] });
  expect(await explain('po_d', { home })).toMatchObject({ bank: [{ line: 4 }, { line: 5, matched: true }] });
  const { tables } = await replay(done.id, { home });
  expect(tables.find(({ table }) => table === 'bank')).toMatchObject({ after: 8, added: 0, removed: 0 });
});

const withBalances = (...rows: string[]) => ['Date,Description,Amount,Currency,Balance', ...rows].join('\n');

const mt940 = (account: string, opening: string, line: string, closing: string) =>
  `:20:1\n:25:${account}\n:28C:1\n:60F:C${opening}\n:61:${line}NTRFNONREF\n:86:Rent\n:62F:C${closing}\n-\n`;

test('a gap in a balance is one break, with its amount and days', async () => {
  const { breaks, home } = await run({
    'bank-jan.csv': withBalances(
      ...['2026-01-20,Rent,-5.00,USD,55.00', '2026-01-09,Rent,-10.00,USD,60.00'],
      ...['2026-01-05,Rent,-10.00,USD,80.00', '2026-01-05,Rent,-10.00,USD,90.00'],
    ),
    'bank-mar.csv': withBalances('2026-03-02,Rent,-1.00,USD,47.00', '2026-03-03,Rent,-2.00,USD,45.00'),
    'bank.sta': [
      mt940('NL01TEST01', '260104EUR100,00', '260105D10,00', '260105EUR90,00'),
      mt940('NL01TEST01', '260105EUR90,00', '260106D10,00', '260106EUR77,00'),
      mt940('NL01TEST01', '260108EUR70,00', '260109D10,00', '260109EUR60,00'),
    ].join(''),
  });
  expect(breaks).toEqual([
    'balance:NL01TEST01:EUR:2026-01-06..2026-01-06 statement_differs 300',
    'balance:NL01TEST01:EUR:2026-01-06..2026-01-09 statement_gap 700',
    'balance:bank:USD:2026-01-05..2026-01-09 balance_gap 1000',
    'balance:bank:USD:2026-01-20..2026-03-02 balance_gap 700',
  ]);
  const story = await explain('balance:bank:USD:2026-01-05..2026-01-09', { home });
  expect(story).toMatchObject({ gaps: [{ amount_minor: -1000n }] });
});

test("a row that is deleted from PayPal's download shows in its balance, until another download has it", async () => {
  const download = (...rows: string[]) =>
    ['Date,Time,TimeZone,Type,Status,Currency,Gross,Fee,Transaction ID,Balance', ...rows].join('\n');
  const row = (day: number, status: string, gross: string, balance: string) =>
    `${day}.01.2026,10:00:00,CET,Express Checkout Payment,${status},EUR,${gross},-1.00,T${day},${balance}`;
  const rows = [
    row(13, 'Completed', '11.00', '10.00'),
    row(14, 'Pending', '99.00', '10.00'),
    row(16, 'Completed', '6.00', '35.00'),
  ];
  const gapsIn = async (files: Record<string, string>) =>
    (await run(files, { bank: undefined })).breaks.filter((found) => found.startsWith('balance'));
  expect(await gapsIn({ 'a.csv': download(...rows) })).toEqual([
    'balance:paypal:EUR:2026-01-13..2026-01-16 balance_gap 2000',
  ]);
  expect(
    await gapsIn({ 'a.csv': download(...rows), 'b.csv': download(rows[0], row(15, 'Completed', '21.00', '30.00')) }),
  ).toEqual([]);
});

test('an unexplained credit is resolved by a rule, and gone if its statement is', async () => {
  const cwd = scratchFolder({
    'a.csv': bank('2026-01-05,Interest,1.00,EUR', '2026-01-06,Rent,-9.00,EUR'),
    'b.csv': 'Id,Date,Description,Amount,Currency\nL1,2026-01-20,Thanks,7.00,EUR\nL2,2026-01-21,Rent,-9.00,EUR\n',
  });
  const job = { cwd, home: join(cwd, 'home'), name: 'shop', engine: 'direct' } as const;
  await reconcile({ ...job, bank: ['a.csv', 'b.csv'], cutoff: '2026-02-01' });
  await reconcile({ ...job, bank: 'a.csv', bankRules: { interest: 'interest' }, cutoff: '2026-02-02' });
  const { breaks } = await listBreaks({ home: job.home, change: ['resolved', 'gone'] });
  expect(breaks.map(({ amount, change }) => `${amount} ${change}`).sort()).toEqual(['100 resolved', '700 gone']);
});

test('a rule with no text is refused, since it would hide every credit', async () => {
  await expect(run({ 'bank.csv': bank() }, { bankRules: { ' ': 'all' } })).rejects.toThrow('a text and a label');
});

test('skipped order numbers get a notice, which a daily run keeps and ends', async () => {
  const numbered = (prefix: string, from: number, count: number, step = 1) =>
    Array.from({ length: count }, (_, at) => `${prefix}${String(from + at * step).padStart(4, '0')} 100`);
  const cwd = scratchFolder({
    'a.csv': orders(...numbered('S-', 1, 20), ...numbered('S-', 31, 20), ...numbered('W', 1, 600, 3)),
  });
  const skipped = async (cutoff: string, ...files: string[]) => {
    const { notices } = await reconcile({ cwd, home: join(cwd, 'home'), engine: 'direct', orders: files, cutoff });
    return notices.flatMap((notice) => /skip (.*)\. Check/.exec(notice)?.[1] ?? []);
  };
  expect(await skipped('2026-01-02', 'a.csv')).toEqual(['10 numbers: S-0021 to S-0030']);
  writeFileSync(join(cwd, 'b.csv'), orders(...numbered('S-', 21, 9), ...numbered('S-', 52, 3)));
  expect(await skipped('2026-01-03', 'a.csv', 'b.csv')).toEqual(['2 numbers: S-0030, S-0051']);
});
