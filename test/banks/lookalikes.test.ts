import { expect, test } from 'vitest';
import { inspect } from '../../dist/index.js';
import { lines, orders } from '../exports/support.js';
import { runWith, text } from '../layouts/support.js';
import { scratchFolder } from '../support/scratch.js';

async function previewOf(...rows: string[]) {
  const found = await inspect('bank.csv', { cwd: scratchFolder({ 'bank.csv': text(...rows) }), as: 'bank' });
  return (
    found.problem ?? found.rows.map(([account, , , currency, amount]) => [account, currency, amount].join(' ').trim())
  );
}

const CARRIER = text(
  'name: Rapid Parcel',
  'rows: payments',
  'columns: { id: Parcel, order: Order, date: Date, currency: { value: EUR }, gross: Collected, batch: Advice }',
);

test("a reference may hold hyphens, and a stranger's number is none", async () => {
  const { deposits, run } = await runWith({
    'carrier.yaml': CARRIER,
    'orders.csv': orders('A 9600', 'B 4800', 'C 7000'),
    'advice.csv': text(
      'Advice,Date,Parcel,Order,Collected',
      'RA-2026-001,2026-01-13,1,A,96.00',
      '20260115,2026-01-15,2,B,48.00',
      '700123,2026-01-19,3,C,70.00',
    ),
    'bank.csv': text(
      'Date,Payer,Reference,Amount,Currency',
      '2026-01-14,RP Logistics,Advice RA-2026-001/COD,96.00,EUR',
      '2026-01-16,Rapid Parcel,Advice 20260115,48.00,EUR',
      '2026-01-17,A lender,Loan of 20260115,5000.00,EUR',
      '2026-01-20,Depot North,700123,68.00,EUR',
      '2026-01-30,A landlord,Rent,-1.00,EUR',
    ),
  });
  expect(lines(deposits, 'payout_id', 'status', 'matched_by')).toEqual([
    '20260115 matched reference',
    '700123 differs reference',
    'RA-2026-001 matched reference',
  ]);
  expect(lines(await run.table('bank'), 'amount_minor', 'status')).toContain('500000 unexplained');
});

test('a dated total or balance is no line, but a company called Total is', async () => {
  expect(
    await previewOf(
      'Date;Libellé;Débit euros;Crédit euros',
      '13/01/2026;TOTAL;50,00;',
      '14/01/2026;Stripe;;120,00',
      '31/01/2026;Total;50,00;120,00',
      '31/01/2026;Solde créditeur au 31/01/2026;;1620,00',
    ),
  ).toEqual(['EUR -50.00', 'EUR 120.00']);
});

test("the currency of a card's foreign amounts is not the line's", async () => {
  expect(
    await previewOf(
      'Date,Description,Amount,Foreign amount,Currency,Balance (EUR)',
      '2026-01-13,Hosting,-100.00,-110.00,USD,900.00',
      '2026-01-14,Stripe,50.00,50.00,EUR,950.00',
    ),
  ).toEqual(['EUR -100.00', 'EUR 50.00']);
});

test("the other parties' accounts are not taken for the statement's, and so reach no result", async () => {
  expect(
    await previewOf(
      'Date,Amount,Currency,Account number,Name',
      '2026-01-13,500.00,CZK,123456789/0100,A buyer',
      '2026-01-14,-120.00,CZK,987654321/0300,A supplier',
    ),
  ).toEqual(['CZK 500.00', 'CZK -120.00']);
});

test('a layout is refused for its own fault', async () => {
  const advice = Buffer.from(text('Advice,Date,Parcel,Order,Gebühr', 'A1,2026-01-13,1,A,96.00'), 'latin1');
  await expect(runWith({ 'carrier.yaml': `${CARRIER}encoding: windows-1252\n`, 'advice.csv': advice })).rejects.toThrow(
    /it would need "Collected"/,
  );
  const starred = text(
    'name: My bank',
    'rows: [{ are: bank lines, when: { State: { not: "*pending*" } } }]',
    'columns: { date: Day, amount: Sum }',
  );
  await expect(runWith({ 'bank.yaml': starred, 'advice.csv': advice })).rejects.toThrow(/bank.yaml:2: .* takes no \*/);
});

test('a word settles the oldest line, of which the balance says nothing', async () => {
  expect(
    await previewOf(
      'Date,Description,Type,Amount (USD),Balance',
      '2026-01-13,Rent,Debit,500.00,500.00',
      '2026-01-14,Stripe,Credit,1200.00,1700.00',
      '2026-01-15,Monthly,Fee,5.00,1695.00',
    ),
  ).toEqual(['USD -500.00', 'USD 1,200.00', 'USD -5.00']);
});

test('a statement of credits alone keeps its oldest line', async () => {
  expect(
    await previewOf(
      'Dátum;Közlemény;Összeg;Egyenleg',
      '2026.01.20;Harmadik;7 000 Ft;31 400 Ft',
      '2026.01.15;Második;4 800 Ft;24 400 Ft',
      '2026.01.14;Első;9 600 Ft;19 600 Ft',
    ),
  ).toEqual(['HUF 7,000.00', 'HUF 4,800.00', 'HUF 9,600.00']);
});
