import { describe, expect, test } from 'vitest';
import {
  adyenAccounting,
  adyenSettlement,
  allTransactions,
  balances,
  charge,
  event,
  itemized,
  jsonLines,
  lines,
  orders,
  payments,
  paypal,
  reasons,
  refund,
  runOn,
  shopifyOrders,
  shopifyPayments,
  shopifyTransactions,
} from './support.js';

describe('revisions', () => {
  test('states go by their own time, then by the lifecycle, and a tie is a conflict', async () => {
    const noon = '2026-01-03T12:00Z';
    const objects = [
      charge('ch_a', 'a', 1000),
      event('refund.created', noon, refund('re_1', 'ch_a', 100, { status: 'pending' })),
      event('refund.updated', noon, refund('re_1', 'ch_a', 100)),
      event('refund.created', noon, refund('re_2', 'ch_a', 200)),
      event('refund.failed', noon, refund('re_2', 'ch_a', 200, { status: 'failed' })),
      event('refund.created', noon, refund('re_3', 'ch_a', 300)),
      event('refund.updated', noon, refund('re_3', 'ch_a', 301)),
      event('refund.updated', noon, refund('re_3', 'ch_a', 301)),
      event('refund.created', noon, refund('re_4', 'ch_a', 400)),
      event('refund.updated', '2026-01-04T00:00Z', refund('re_4', 'ch_a', 400, { status: 'requires_action' })),
    ];
    for (const ordered of [objects, objects.toReversed()]) {
      const result = await runOn({ 'o.csv': orders('a 1000'), 'e.jsonl': jsonLines(...ordered) });
      expect(balances(result)).toEqual(['a 1000 100 partially_refunded']);
      expect(reasons(result.setAside).sort()).toEqual(['re_2 failed', 're_4 pending']);
      expect(reasons(result.exceptions)).toEqual(['re_3 conflicting_id', 're_3 conflicting_id']);
    }
  });

  test('a later capture counts from its own time, and for what was captured', async () => {
    const taken = charge('ch_a', 'a', 1000, { amount_captured: 600 });
    const files = {
      'o.csv': orders('a 1000'),
      'e.jsonl': jsonLines(
        event('charge.succeeded', '2026-01-02T00:00Z', { ...taken, captured: false, amount_captured: 0 }),
        event('charge.captured', '2026-01-04T00:00Z', taken),
        event('charge.updated', '2026-01-04T00:00Z', taken),
      ),
    };
    expect(reasons((await runOn(files, { cutoff: '2026-01-03' })).setAside)).toEqual(['ch_a authorized']);
    const { ledger } = await runOn(files);
    expect(ledger[0]).toMatchObject({ amount_minor: 600, posted_at: '2026-01-04T00:00:00Z', deliveries: 3 });
  });

  test('a running total that has grown is a revision', async () => {
    const files = {
      'o.csv': orders('a 1000'),
      '1.csv': payments('ch_a,2026-01-02 00:00:00,Partially Refunded,TRUE,a,eur,10.00,2.00,2026-01-03 00:00:00'),
      '2.csv': payments('ch_a,2026-01-02 00:00:00,Refunded,true,a,eur,10.00,10.00,2026-01-05 00:00:00'),
      '3.csv': payments('ch_a,2026-01-02 00:00:00,Refunded,true,a,eur,10.00,7.00,2026-01-05 00:00:00'),
    };
    expect(balances(await runOn(files, { cutoff: '2026-01-04' }))).toEqual(['a 1000 200 partially_refunded']);
    expect(balances(await runOn(files))).toEqual(['a 1000 1000 fully_refunded']);
  });

  test('a PayPal payment that was pending in one download and completed in the next counts', async () => {
    const row = (status: string) => paypal(`13.01.2026,10:00:00,CET,Website Payment,${status},EUR,10.00,-1.00,P1,,a`);
    const result = await runOn({ 'o.csv': orders('a 1000'), '1.csv': row('Completed'), '2.csv': row('Pending') });
    expect(balances(result)).toEqual(['a 1000 0 paid']);
    expect(result.settlement).toMatchObject([{ net_minor: 900 }]);
  });
});

describe('reversals', () => {
  test("Stripe's failures undo, and a partial capture's reversal reduces", async () => {
    const files = {
      'o.csv': orders('a 600', 'b 1000', 'c 1000'),
      's.csv': itemized(
        'txn_1,2026-01-02 00:00:00,charge,ch_a,ch_a,a,eur,10.00,0,10.00,,',
        'txn_2,2026-01-02 00:00:00,partial_capture_reversal,re_a,ch_a,a,eur,-4.00,0,-4.00,,',
        'txn_3,2026-01-02 00:00:00,charge,ch_b,ch_b,b,eur,10.00,0,10.00,,',
        'txn_4,2026-01-03 00:00:00,refund,re_b,ch_b,b,eur,-10.00,0,-10.00,,',
        'txn_5,2026-01-05 00:00:00,refund_failure,re_b,ch_b,b,eur,10.00,0,10.00,,',
        'txn_6,2026-01-02 00:00:00,charge,py_c,py_c,c,eur,10.00,0,10.00,,',
        'txn_7,2026-01-05 00:00:00,charge_failure,pyr_c,py_c,c,eur,-10.00,0,-10.00,,',
        'txn_8,2026-01-05 00:00:00,refund_failure,re_old,ch_old,,eur,3.00,0,3.00,,',
      ),
    };
    const early = await runOn(files, { cutoff: '2026-01-04' });
    expect(balances(early)).toEqual(['a 600 0 paid', 'b 1000 1000 fully_refunded', 'c 1000 0 paid']);
    const late = await runOn({ ...files, 'e.jsonl': jsonLines(charge('ch_a', 'a', 1000, { amount_captured: 600 })) });
    expect(balances(late)).toEqual(['a 600 0 paid', 'b 1000 0 paid', 'c 0 0 unpaid']);
    expect(reasons(late.exceptions)).toEqual(['txn_8 unmatched_reversal']);
    expect(late.settlement).toMatchObject([{ gross_minor: 1600, refunds_minor: -300 }]);
  });

  test('an Adyen capture fails and is sent again under its id', async () => {
    const files = {
      'o.csv': orders('a 1000'),
      'a.csv': adyenAccounting(
        '2026-01-06 00:00:00,CET,SentForSettle,P1,C1,a,EUR,10.00',
        '2026-01-04 00:00:00,CET,CaptureFailed,P1,C1,a,EUR,-10.00',
        '2026-01-02 00:00:00,CET,SentForSettle,P1,C1,a,EUR,10.00',
      ),
    };
    expect(balances(await runOn(files, { cutoff: '2026-01-05' }))).toEqual(['a 0 0 unpaid']);
    const { orders: late, exceptions } = await runOn(files);
    expect([lines(late, 'captured_minor'), exceptions]).toEqual([['1000'], []]);
  });

  test('a reversal under an id of its own undoes one refund of its payment and amount', async () => {
    const result = await runOn({
      'o.csv': orders('a 1000'),
      'a.csv': adyenSettlement(
        '2026-01-02 00:00:00,CET,Settled,P1,C1,a,EUR,,10.00,EUR,,10.00,,1',
        '2026-01-03 00:00:00,CET,Refunded,P1,R1,a,EUR,3.00,,EUR,3.00,,,1',
        '2026-01-04 00:00:00,CET,Refunded,P1,R2,a,EUR,3.00,,EUR,3.00,,,1',
        '2026-01-05 00:00:00,CET,RefundedReversed,P1,X1,a,EUR,,3.00,EUR,,3.00,,1',
      ),
    });
    expect([balances(result), result.exceptions]).toEqual([['a 1000 300 partially_refunded'], []]);
  });
});

describe('refunds', () => {
  test('those that name a payment or an order are tested against the sum of its captures', async () => {
    const result = await runOn({
      'o.csv': orders('a 1000', 'b 1000'),
      'a.csv': adyenSettlement(
        '2026-01-02 00:00:00,CET,Settled,P1,C1,a,EUR,,6.00,EUR,,6.00,,1',
        '2026-01-02 01:00:00,CET,Settled,P1,C2,a,EUR,,4.00,EUR,,4.00,,1',
        '2026-01-03 00:00:00,CET,Refunded,P1,R1,a,EUR,10.01,,EUR,10.01,,,1',
        '2026-01-03 00:00:00,CET,Refunded,P0,R0,a,EUR,1.00,,EUR,1.00,,,1',
      ),
      's.csv': allTransactions(
        'txn_1,2026-01-02 10:00,charge,ch_1,b,eur,5.00,0,5.00,',
        'txn_2,2026-01-02 11:00,payment,py_2,b,eur,5.00,0,5.00,',
        'txn_3,2026-01-03 10:00,refund,re_1,b,eur,-8.00,0,-8.00,',
      ),
    });
    expect(balances(result)).toEqual(['a 1000 1001 over_refunded', 'b 1000 800 partially_refunded']);
    expect(reasons(result.exceptions)).toEqual(['C1 over_refunded', 'R0 missing_capture']);
  });

  test("a charge's total that its refunds do not explain is flagged, and not counted", async () => {
    const result = await runOn({
      'o.csv': orders('a 1000'),
      'e.jsonl': jsonLines(charge('ch_a', 'a', 1000, { amount_refunded: 500 }), refund('re_1', 'ch_a', 200)),
    });
    expect(balances(result)).toEqual(['a 1000 200 partially_refunded']);
    expect(lines(result.exceptions, 'parent_id', 'amount_minor', 'reason')).toEqual([
      'ch_a 300 unexplained_refund_total',
    ]);
  });
});

describe('overlap', () => {
  const ORDERS = shopifyOrders('#1,501,2026-01-01 00:00:00 +0000,paid,EUR,30.00,0.00');
  const sale = (gateway: string, amount: string, kind = 'sale', day = 2) =>
    `501,#1,${kind},${gateway},2026-01-0${day} 10:00:00 +0000,success,${amount},EUR`;

  test('rows without ids count once across downloads, and twice within one', async () => {
    const twice = shopifyTransactions(sale('manual', '15.00'), sale('manual', '15.00'));
    const result = await runOn({ 'o.csv': ORDERS, '1.csv': twice, '2.csv': twice.replaceAll('15.00', '15') });
    expect(lines(result.orders, 'captured_minor', 'capture_count')).toEqual(['3000 2']);
  });

  test("the gateway's report takes the place of Shopify's rows for it, and of no others", async () => {
    const result = await runOn({
      'o.csv': ORDERS,
      't.csv': shopifyTransactions(
        ...[sale('gift_card', '10.00'), sale('Stripe', '15.00'), sale('shopify_payments', '5.00')],
        ...[sale('Stripe', '2.00', 'refund', 3), sale('Stripe', '1.00', 'refund', 4)],
      ),
      's.csv': itemized(
        'txn_1,2026-01-02 10:00:02,charge,ch_1,ch_1,#1,eur,15.00,0,15.00,,',
        'txn_2,2026-01-04 10:00:02,refund,re_1,ch_1,,eur,-1.00,0,-1.00,,',
      ),
      'p.csv': shopifyPayments('2026-01-02 10:00:03 +0000,charge,#1,pending,,,5.00,0,5.00,EUR'),
    });
    expect([balances(result), result.exceptions]).toEqual([['501 3000 300 partially_refunded'], []]);
    expect(lines(result.setAside, 'reason', 'amount_minor').sort()).toEqual([
      'covered 100',
      'covered 1500',
      'covered 500',
    ]);
  });

  test("all of Stripe's reports together count each payment once", async () => {
    const result = await runOn({
      'o.csv': orders('a 1000'),
      'few.csv':
        'balance_transaction_id,created_utc,reporting_category,currency,gross,fee,net\n' +
        'txn_1,2026-01-02 10:00:17,charge,eur,10.00,0,10.00\n',
      'all.csv': allTransactions('txn_1,2026-01-02 10:00,charge,ch_a,,eur,10.00,0,10.00,'),
      'itemized.csv': itemized(
        'txn_1,2026-01-02 10:00:17,charge,ch_a,ch_a,,eur,10.00,0,10.00,,',
        'txn_2,2026-01-03 00:00:00,refund,re_1,ch_a,,eur,-2.00,0,-2.00,,',
      ),
      'payments.csv': payments('ch_a,2026-01-02 10:00:16,Partially Refunded,true,a,eur,10.00,5.00,2026-01-09 00:00:00'),
    });
    expect([balances(result), result.exceptions]).toEqual([['a 1000 500 partially_refunded'], []]);
  });

  test('two reports that nothing can pair are refused by name', async () => {
    const run = runOn({
      't.csv': shopifyTransactions(sale('stripe', '30.00')),
      's.csv': itemized('txn_1,2026-01-02 10:00:02,charge,ch_1,ch_1,,eur,30.00,0,30.00,,'),
    });
    await expect(run).rejects.toThrow(/s\.csv and t\.csv both list stripe captures/);
  });

  test('orders are joined by id where both files have one, and else by a name that is not shared', async () => {
    const result = await runOn({
      'o.csv': shopifyOrders(
        '#1,501,2026-01-01 00:00:00 +0000,paid,EUR,30.00,0.00',
        '#1,502,2026-01-01 00:00:00 +0000,paid,EUR,7.00,0.00',
      ),
      'own.csv': orders('2 900'),
      't.csv': shopifyTransactions(
        sale('manual', '30.00'),
        '777,#2,sale,manual,2026-01-02 10:00:00 +0000,success,9.00,EUR',
      ),
      's.csv': itemized('txn_1,2026-01-02 10:00:02,charge,ch_1,ch_1,1,eur,7.00,0,7.00,,'),
    });
    expect(balances(result)).toEqual(['2 900 0 paid', '501 3000 0 paid', '502 0 0 unpaid']);
    expect(reasons(result.exceptions)).toEqual(['ch_1 missing_order']);
  });
});
