import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.js';
import {
  adyenSettlement,
  balances,
  charge,
  itemized,
  jsonLines,
  lines,
  orders,
  payments,
  paypal,
  reasons,
  runIn,
  runOn,
  shopifyOrders,
} from './support.js';

const SALE = 'txn_1,2026-01-02 10:00:00,charge,ch_a,ch_a,a,eur,10.00,0,10.00,,';

test.each([
  [
    'a German statement',
    'Datum;Uhrzeit;Zeitzone;Beschreibung;Währung;Brutto;Entgelt;Transaktionscode;Zugehöriger Transaktionscode;Rechnungsnummer',
    '02.01.2026;10:00:00;Europe/Berlin;PayPal Express-Zahlung;EUR;4.626,81;-1,00;P1;;a',
    '03.01.2026;10:00:00;Europe/Berlin;Rückzahlung;EUR;-26,81;0,00;R1;P1;',
  ],
  [
    'a French activity download',
    'Date;Heure;Fuseau horaire;Type;État;Devise;Avant commission;Commission;Numéro de transaction;Numéro de la transaction de référence;Numéro de facture',
    '02/01/2026;10:00:00;CET;Paiement standard;Terminé;EUR;4 626,81;-1,00;P1;;a',
    '13/01/2026;10:00:00;CET;Remboursement de paiement;Terminé;EUR;-26,81;0,00;R1;P1;a',
  ],
  [
    'a Spanish statement',
    'Fecha\tHora\tZona horaria\tDescripción\tDivisa\tBruto\tComisión\tId. de transacción\tId. de referencia de trans.\tId. de factura',
    '02/01/2026\t10:00:00\tEurope/Madrid\tPago estándar\tEUR\t4.626,81\t-1,00\tP1\t\ta',
    '13/01/2026\t10:00:00\tEurope/Madrid\tReembolso de pago\tEUR\t-26,81\t0,00\tR1\t\ta',
  ],
  [
    'an old English download, with a repeated and an empty name',
    'Date, Time, Time Zone, Type, Status, Currency, Gross, Fee, Transaction ID, Reference Txn ID, Custom Number, Currency, ',
    '1/2/2026,01:00:00,PST,Web Accept Payment Received,Completed,EUR,"4,626.81",-1.00,P1,AUTH,a,EUR,',
    '1/13/2026,10:00:00,GMT+02:00,Refund,Completed,EUR,-26.81,...,R1,P1,,EUR,',
  ],
])('PayPal: %s', async (_, ...rows) => {
  const result = await runOn({ 'o.csv': orders('a 462681'), 'p.csv': rows.join('\n') });
  expect(balances(result)).toEqual(['a 462681 2681 partially_refunded']);
  expect(result.ledger[0]).toMatchObject({ posted_at: '2026-01-02T09:00:00Z' });
  expect(result.settlement).toMatchObject([{ fees_minor: 100, net_minor: 459900 }]);
});

test.each([
  ['an unknown layout', 'when,what\n1,2\n', /a\.csv:1: this is no layout.*"when", "what"/],
  [
    'a missing column',
    itemized(SALE).replace('gross', 'other'),
    /Stripe itemized report, but it has no column "gross"/,
  ],
  ['an unstated zone', itemized(SALE).replace('created_utc', 'created'), /"created"[\s\S]*`reading\.inputTimezone/],
  [
    'a personal PayPal account',
    'Date,Time,TimeZone,Name,Type,Status,Currency,Amount,Balance\n',
    /"Transaction ID"[\s\S]*personal/,
  ],
  [
    'dates in either order',
    paypal('01/02/2026,10:00:00,CET,Website Payment,Completed,EUR,1.00,0,P,,a'),
    /`reading\.dateOrder`/,
  ],
  [
    'an ambiguous zone',
    adyenSettlement('2026-01-02 00:00:00,CST,Settled,P,C,a,EUR,,6,EUR,,6,,1'),
    /`reading\.inputTimezone`/,
  ],
  [
    'only unknown rows',
    paypal('13/02/2026,10:00:00,CET,Betaling,Voltooid,EUR,1.00,0,P,,a'),
    /no row has a type.*"Betaling"/,
  ],
  ['no rows', itemized(), /a\.csv: it has a header and no rows/],
])('%s is refused by name', async (_, content, message) => {
  await expect(runOn({ 'a.csv': content })).rejects.toThrow(message);
});

test('the zone option applies to local times, and never to UTC columns', async () => {
  const files = {
    'a.csv': itemized(SALE),
    'b.csv': itemized(SALE.replace(/_[1a]/g, '_b')).replace('created_utc', 'created'),
  };
  const { ledger } = await runOn(files, { reading: { inputTimezone: 'Europe/Berlin' } });
  expect(lines(ledger, 'record_id', 'posted_at')).toEqual(['ch_a 2026-01-02T10:00:00Z', 'ch_b 2026-01-02T09:00:00Z']);
});

test('unknown kinds, lost digits and rounded ids are exceptions, and every row is accounted for', async () => {
  const { exceptions, ledger, run } = await runOn({
    'a.csv': itemized(
      SALE,
      'txn_2,2026-01-02 10:00:00,novelty,,,,eur,-1.00,0,-1.00,,',
      'txn_3,2026-01-02 10:00:00,charge,ch_b,ch_b,b,jpy,100.50,0,100.50,,',
      'txn_4,2026-01-02 10:00:00,charge,ch_c,ch_c,1.2302025304E+022,eur,1.00,0,1.00,,',
      'txn_5,2026-01-02 10:00:00,fee,,,,eur,much,0,much,,',
    ),
  });
  expect(lines(ledger, 'record_id')).toEqual(['ch_a']);
  expect(reasons(exceptions).sort()).toEqual([
    'ch_a missing_order',
    'ch_b invalid_amount',
    'ch_c invalid_id',
    'txn_2 unknown_kind',
    'txn_5 invalid_amount',
  ]);
  expect(run.notices.join('\n')).toMatch(/spreadsheet has rounded[\s\S]*1 row of type "novelty", the first on line 3/);
});

test('--order-key chooses the metadata key, and without one a notice says what to add', async () => {
  const files = {
    'o.csv': orders('a 1000', 'b 500'),
    'a.csv': itemized(SALE).replace('[order_id]', '[cart]'),
    'e.jsonl': jsonLines(charge('ch_b', '', 500, { metadata: { cart: 'b' } })),
  };
  const keyed = await runOn(files, { orderKey: 'cart' });
  expect(balances(keyed)).toEqual(['a 1000 0 paid', 'b 500 0 paid']);
  expect(keyed.run.counts.matches ?? 0).toBe(0);
  const { run } = await runOn(files);
  expect(await run.table('matches')).toMatchObject([{ method: 'amount_and_time' }, { method: 'amount_and_time' }]);
  expect(run.notices.join('\n')).toMatch(
    /a\.csv: no capture names an order.*payment_metadata\[order_id\].*--order-key/,
  );
});

test('failed, uncaptured and abandoned payments, test mode and free orders are set aside', async () => {
  const { setAside, ledger } = await runOn({
    'a.csv': payments(
      'ch_1,2026-01-02 00:00:00,Failed,false,a,eur,10.00,0.00,',
      'ch_2,2026-01-02 00:00:00,Uncaptured,false,a,eur,10.00,0.00,',
      ',2026-01-02 00:00:00,requires_payment_method,,a,eur,10.00,,',
    ),
    'e.jsonl': jsonLines(charge('ch_3', 'a', 1000, { livemode: false })),
    'o.csv': shopifyOrders('#1,501,2026-01-01 00:00:00 +0000,paid,EUR,0.00,0.00'),
  });
  expect(ledger).toEqual([]);
  expect(lines(setAside, 'kind', 'reason').sort()).toEqual([
    'attempt pending',
    'capture authorized',
    'capture failed',
    'free_order not_a_sale',
    'test not_a_sale',
  ]);
});

test("customers' names and addresses stay in the evidence", async () => {
  const cwd = scratchFolder({
    'in/orders.csv':
      'Name,Email,Billing Name,Created at,Financial Status,Currency,Total\n' +
      '#1,quillon@example.com,Q Quillon,2026-01-01 00:00:00 +0000,paid,EUR,10.00\n',
    'in/paypal.csv': paypal(
      '13/01/2026,10:00:00,CET,Website Payment,Completed,EUR,10.00,0,P1,,quillon@example.com',
      '14/01/2026,10:00:00,CET,General Withdrawal,Completed,EUR,-10.00,0,W1,,Q Quillon',
    ),
    'bank.csv': 'Date,Description,Amount,Currency\n2026-01-15,Q Quillon quillon77@example.com,10.00,EUR\n',
  });
  const { run } = await runIn(cwd, { input: 'in', bank: 'bank.csv', home: join(cwd, 'home'), out: 'out' });
  const written = ['home', 'out']
    .flatMap((folder) => readdirSync(join(cwd, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile() && /quillon/i.test(readFileSync(join(entry.parentPath, entry.name), 'latin1')));
  expect(written.map((entry) => entry.parentPath.includes('evidence'))).toEqual([true, true, true]);
  expect(JSON.stringify(run)).not.toMatch(/quillon/i);
});
