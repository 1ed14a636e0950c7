import { describe, expect, test } from 'vitest';
import { bank, itemized, lines, runOn } from './support.js';

const payout = (id: string, amount: string, day: string) =>
  `txn_${id},${day} 00:00:00,payout,po_${id},,,eur,-${amount},0,-${amount},po_${id},${day} 00:00:00`;
const PAYOUTS = itemized(payout('1', '295.25', '2026-03-04'), payout('2', '500.00', '2026-03-18'));
const run = (statement: string, options = {}) => runOn({ 'stripe.csv': PAYOUTS, 'bank.csv': statement }, options);
const statuses = async (statement: string, options = {}) => lines((await run(statement, options)).deposits, 'status');

describe('a debit without a sign is no payout', () => {
  // The debit names the processor, so only its direction keeps it from matching.
  const LINES = ['2026-03-04,STRIPE,295.25,EUR', '2026-03-19,STRIPE,500.00,EUR', '2026-03-31,Charges,9.00,EUR'];
  const statement = (heading: string, cells: string[], order = (rows: string[]) => rows) =>
    [`Date,Description,Amount,Currency,${heading}`, ...order(LINES.map((line, at) => `${line},${cells[at]}`))].join(
      '\n',
    );
  const newestFirst = (rows: string[]) => rows.toReversed();
  const withOpening = (rows: string[]) => ['2026-03-01,Opening balance,,EUR,100.00', ...rows];

  test.each([
    ['known words', statement('Transaction Type', ['credit', 'debit', 'debit'])],
    ['known words under any heading', statement('Kryptis', ['K', 'D', 'D'])],
    ['words that the balance confirms', statement('Art,Stand', ['Zu,1295.25', 'Weg,795.25', 'Weg,786.25'])],
    ['the same, newest first', statement('Art,Stand', ['1,1295.25', '0,795.25', '0,786.25'], newestFirst)],
    ['a balance that is overdrawn', statement('Stand', ['395.25', '-104.75', '-113.75'], withOpening)],
  ])('by %s', async (_, text) => {
    expect(await statuses(text)).toEqual(['matched', 'missing']);
  });

  test('the oldest line is not guessed from a balance', async () => {
    const result = await run(statement('Balance', ['1295.25', '795.25', '786.25']));
    expect(lines(result.deposits, 'status')).toEqual(['waiting', 'waiting']);
    expect(JSON.stringify(result.run.notices)).toContain('does not tell for 1 line, the first on line 2');
  });

  test('a statement with no room for a direction is read as signed, with a notice', async () => {
    const { run: finished } = await run(bank(...LINES));
    expect(JSON.stringify(finished.notices)).toContain('its 3 lines were taken for credits');
  });

  test.each([
    ['under an unknown heading', statement('Flow', ['Outgoing', 'Outgoing', 'Outgoing'])],
    ['in a description', bank(...LINES.map((line) => line.replace('19,STRIPE', '19,DEBIT STRIPE')))],
  ])('a word for a debit %s is asked about', async (_, text) => {
    await expect(run(text)).rejects.toThrow('has no sign, but it speaks of debits');
  });

  test('unknown words are asked about, and each remedy works', async () => {
    const text = statement('Way', ['D', 'W', 'W']);
    await expect(run(text)).rejects.toThrow(/bank\.csv:1: .*which lines are credits\? "Way" holds "d", "w"/);
    // Without its debits, the statement ends before the second payout.
    expect(await statuses(text, { mappings: { bank: { where: { Way: 'D' } } } })).toEqual(['matched', 'waiting']);
    const columns = { direction: 'Way', credit_word: { value: 'D' } };
    expect(await statuses(text, { mappings: { bank: { columns } } })).toEqual(['matched', 'missing']);
    expect(await statuses(text, { mappings: { bank: { sign: 'keep' } } })).toEqual(['matched', 'matched']);
  });
});

describe('an amount alone', () => {
  // So that the statement covers the days of both payouts.
  const MONTH_END = '2026-03-31,Rent,-1.00,EUR';

  test.each([
    ['Tax office VAT refund', 'missing'],
    ['PAYPAL TRANSFER', 'missing'],
    ['Stripes Ltd', 'missing'],
    ['税務署', 'missing'],
    ['Stripe Payments Europe Ltd', 'matched'],
    ['SEPA-Überweisung K7Q2MX', 'matched'],
    ['', 'matched'],
  ])('with the text "%s" leaves a payout %s', async (text, status) => {
    expect(await statuses(bank(`2026-03-04,${text},295.25,EUR`, MONTH_END))).toEqual([status, 'missing']);
  });

  test('is judged by the payer too, and by any cell that names the processor', async () => {
    const text = [
      'Date,Payer,Description,Amount,Currency,Origin',
      '2026-03-04,,Clayworks,295.25,EUR,Stripe',
      '2026-03-18,Tax office,4711,500.00,EUR,',
      '2026-03-31,,Rent,-1.00,EUR,',
    ];
    expect(await statuses(text.join('\n'))).toEqual(['matched', 'missing']);
  });

  test("takes the processor's credit, and not the stranger's beside it", async () => {
    const text = bank('2026-03-04,Tax office,295.25,EUR', '2026-03-05,STRIPE,295.25,EUR', MONTH_END);
    expect(lines((await run(text)).deposits, 'status', 'credited_on')).toEqual(['matched 2026-03-05', 'missing -']);
  });

  test.each(['CLAYWORKS A1', 'CLAYWORKS po_1'])("knows the shop's own text for payouts from %s", async (first) => {
    const text = bank(`2026-03-04,${first},295.25,EUR`, '2026-03-18,CLAYWORKS B2,500.00,EUR');
    expect(await statuses(text)).toEqual(['matched', 'matched']);
  });
});
