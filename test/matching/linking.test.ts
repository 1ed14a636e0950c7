import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { acceptBreaks, explain, listBreaks } from '../../dist/index.js';
import { lines, shopifyTransactions } from '../exports/support.js';
import { bankFile, type Charge, idOf, matched, type Order, ordersFile, stripeFile, type Transfer } from './support.js';

// A run costs the same for one case as for many. So all cases are in one shop, each with amounts and numbers of its own.

interface Case {
  orders: Order[];
  charges?: Charge[];
  transfers?: Transfer[];
  /** `payment order method`, with the order's number. */
  links: string[];
  /** `subject kind amount`, and the numbers of the suggested orders. */
  breaks?: string[];
}

const byCard = (number: number, total: string, rest = {}): Order => ({
  name: `TH-00${number}`,
  total,
  at: '10 10:00:00',
  ...rest,
});
const byBank = (number: number, total: string, rest = {}) => byCard(number, total, { method: 'Bank Deposit', ...rest });
const charge = (id: string, amount: string, rest = {}): Charge => ({ id, amount, at: '10 10:00:20', ...rest });
const transfer = (id: string, amount: string, text: string, who = 'Somebody Else'): Transfer => ({
  id,
  amount,
  day: '12',
  text,
  who,
});

const WAYS_TO_WRITE = ['th 00#', 'TH#', 'Bestelling # bedankt', 'ord#', 'tea #', 'TH/000#', '12.01.2026 #'];
const OTHER_NUMBERS = [
  'klantnr #',
  'customer no. #',
  'EUR #',
  'total #,50',
  'Kerkstraat 5 # AB',
  'Miete # Wien',
  'tel 000 555 #',
  'x#@example.com',
  'A7B#C9',
];

const CASES: Record<string, Case> = {
  ...Object.fromEntries(
    WAYS_TO_WRITE.map((way, index) => [
      `a reference is found in "${way}"`,
      {
        orders: [byBank(3100 + 11 * index, `31.0${index}`, { who: 'Ada Quill' })],
        transfers: [transfer(`W${index}`, `31.0${index}`, way.replace('#', `${3100 + 11 * index}`))],
        links: [`W${index} ${3100 + 11 * index} reference`],
      },
    ]),
  ),
  ...Object.fromEntries(
    OTHER_NUMBERS.map((way, index) => [
      `the number in "${way}" links nothing, even with the order's amount`,
      {
        orders: [byBank(3200 + 11 * index, `32.0${index}`, { who: 'Ada Quill' })],
        transfers: [transfer(`D${index}`, `32.0${index}`, way.replace('#', `${3200 + 11 * index}`))],
        links: [],
        breaks: [`D${index} likely_match 320${index} ${3200 + 11 * index}`],
      },
    ]),
  ),
  'a number that a line break splits is read as one': {
    orders: [byBank(3301, '33.01')],
    transfers: [transfer('B1', '33.01', 'Order TH-0033 01')],
    links: ['B1 3301 reference'],
  },
  'one transfer for two orders is split': {
    orders: [byBank(3312, '33.12'), byBank(3323, '33.23')],
    transfers: [transfer('B2', '66.35', 'Orders 3312 and 3323')],
    links: ['B2 3312 reference', 'B2 3323 reference'],
  },
  'one that does not add up is not split, and is one break': {
    orders: [byBank(3334, '33.34'), byBank(3345, '33.45')],
    transfers: [transfer('B3', '60.00', 'Orders 3334 and 3345')],
    links: [],
    breaks: ['B3 likely_match 6000 3334 3345'],
  },
  'two instalments pay one order': {
    orders: [byBank(3356, '33.56', { who: 'Ada Quill' })],
    transfers: [transfer('B4', '10.00', 'deposit 3356'), transfer('B5', '23.56', 'rest 3356')],
    links: ['B4 3356 reference', 'B5 3356 reference'],
  },
  'a short transfer is still short': {
    orders: [byBank(3367, '33.67', { who: 'Jürgen Öst' })],
    transfers: [transfer('B6', '30.00', 'thanks 3367', 'OEST, JUERGEN')],
    links: ['B6 3367 reference'],
    breaks: ['70003367 under_captured 367'],
  },
  "a mistyped number gives way to the payer's own order": {
    orders: [byBank(3378, '33.78', { who: 'Bea Rook' }), byBank(3379, '33.78', { who: 'Cal Stone' })],
    transfers: [transfer('B7', '33.78', 'Order TH-003379', 'B. Rook')],
    links: ['B7 3378 customer'],
    breaks: ['70003379 unpaid 3378'],
  },
  'a transfer for an order from before the files is linked to no other': {
    orders: [byBank(3390, '33.90', { who: 'Dee Tarn' })],
    transfers: [transfer('B8', '33.90', 'Order 2950', 'Dee Tarn')],
    links: [],
    breaks: ['70003390 unpaid 3390', 'B8 unexplained_credit 3390'],
  },
  'a transfer does not pay an order that waits for a card': {
    orders: [byCard(3401, '34.01', { who: 'Eli Umber' })],
    transfers: [transfer('B9', '34.01', 'thanks', 'Eli Umber')],
    links: [],
    breaks: ['B9 likely_match 3401 3401'],
  },
  'a second charge by the customer is a double charge, and does not pay their unpaid order': {
    orders: [byCard(3412, '34.12', { who: 'Fay Vale' }), byCard(3423, '34.12', { who: 'Fay Vale', at: '08 09:00:00' })],
    charges: [
      charge('ch_1', '34.12', { who: 'Fay Vale' }),
      charge('ch_2', '34.12', { who: 'Fay Vale', at: '10 10:01:00' }),
    ],
    links: ['ch_1 3412 customer', 'ch_2 3412 customer'],
    breaks: ['70003412 over_captured 3412', '70003423 unpaid 3412'],
  },
  'a second charge hours later does not pay that order either': {
    orders: [byCard(3555, '35.55', { who: 'Jo Ash' }), byCard(3566, '35.55', { who: 'Jo Ash', at: '08 09:00:00' })],
    charges: [
      charge('ch_12', '35.55', { order: 'TH-003555' }),
      charge('ch_13', '35.55', { who: 'Jo Ash', at: '10 14:00:00' }),
    ],
    links: [],
    breaks: ['ch_13 likely_match 3555 3566 3555'],
  },
  'a short charge by the customer is still short': {
    orders: [byCard(3434, '34.34', { who: 'Gus Wren' })],
    charges: [charge('ch_3', '30.34', { who: 'Gus Wren' })],
    links: ['ch_3 3434 customer'],
    breaks: ['70003434 under_captured 400'],
  },
  'one payment for either of two like orders leaves one unpaid': {
    orders: [byCard(3445, '34.45', { who: 'Hal Yew' }), byCard(3456, '34.45', { who: 'Hal Yew', at: '10 09:59:00' })],
    charges: [charge('ch_4', '34.45', { who: 'Hal Yew' })],
    links: [],
    breaks: ['70003456 unpaid 3445', 'ch_4 likely_match 3445 3445 3456'],
  },
  'a rare amount links by itself, and its refund and its dispute follow': {
    orders: [byCard(3467, '34.67')],
    charges: [
      charge('ch_5', '34.67', { at: '11 15:00:00' }),
      charge('re_5', '-4.00', { at: '13 10:00:00', kind: 'refund', of: 'ch_5' }),
      charge('du_5', '-30.67', { at: '14 10:00:00', kind: 'dispute', of: 'ch_5' }),
    ],
    links: ['ch_5 3467 amount_and_time'],
  },
  'an amount that a paid order of that week has too does not': {
    orders: [byCard(3478, '34.78'), byCard(3489, '34.78', { at: '08 09:00:00' })],
    charges: [charge('ch_6', '34.78', { order: 'TH-003478' }), charge('ch_7', '34.78', { at: '10 10:01:00' })],
    links: [],
    breaks: ['ch_7 likely_match 3478 3489'],
  },
  'a payment that names an order which is not in the files is linked to no other': {
    orders: [byCard(3500, '35.00')],
    charges: [charge('ch_8', '35.00', { order: 'TH-003999' })],
    links: [],
    breaks: ['70003500 unpaid 3500', 'ch_8 missing_order 3500'],
  },
  'another currency is never linked': {
    orders: [byCard(3511, '35.11', { currency: 'USD' })],
    charges: [charge('ch_9', '35.11', { text: 'Order TH-003511' })],
    links: [],
    breaks: ['70003511 unpaid 3511', 'ch_9 missing_order 3511'],
  },
  'a charge for an order that was cancelled later is still owed back': {
    orders: [byCard(3522, '35.22', { who: 'Ida Zorn', cancelled: '12 10:00:00' })],
    charges: [charge('ch_10', '35.22', { who: 'Ida Zorn' })],
    links: ['ch_10 3522 customer'],
    breaks: ['70003522 cancelled_not_refunded 3522'],
  },
  'a transfer that the shop lists too counts once': {
    orders: [byBank(3533, '35.33')],
    transfers: [transfer('B10', '35.33', 'Order 3533')],
    links: ['B10 3533 reference'],
  },
  "a gateway's row without an order is the payment that the shop lists": {
    orders: [byCard(3544, '35.44', { at: '02 10:00:00' })],
    charges: [charge('ch_11', '35.44', { at: '20 10:00:00' })],
    links: ['ch_11 3544 amount_and_time'],
  },
};

const all = <Item>(of: (each: Case) => Item[] | undefined) => Object.values(CASES).flatMap((each) => of(each) ?? []);

function shopFiles(inOrder = <Row>(rows: Row[]) => rows) {
  return Object.fromEntries(
    inOrder([
      ['orders.csv', ordersFile(inOrder(all((each) => each.orders)))],
      ['stripe.csv', stripeFile(inOrder(all((each) => each.charges)))],
      ['bank.csv', bankFile(inOrder(all((each) => each.transfers)))],
      [
        'transactions.csv',
        shopifyTransactions(
          '70003533,TH-003533,sale,Bank Deposit,2026-01-19 08:00:00 +0000,success,35.33,EUR',
          '70003544,TH-003544,sale,stripe,2026-01-20 10:00:03 +0000,success,35.44,EUR',
        ),
      ],
    ]),
  );
}

describe('a shop whose payments name no order', () => {
  let shop: Awaited<ReturnType<typeof matched>>;
  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), 'daybook-test-'));
    shop = await matched(shopFiles(), folder);
    return () => rmSync(folder, { recursive: true });
  }, 300_000);
  const numberOf = (id: string) => id.slice(-4);

  test.each(Object.entries(CASES))('%s', (_, { orders, charges = [], transfers = [], links, breaks = [] }) => {
    const ids = [...orders.map(({ name }) => idOf(name)), ...[...charges, ...transfers].map(({ id }) => id)];
    const found = shop.matches.filter(({ payment_id }) => ids.includes(payment_id));
    expect(found.map((each) => `${each.payment_id} ${numberOf(each.order_id)} ${each.method}`)).toEqual(links);
    const its = shop.breaks.filter(({ subject, kind }) => ids.includes(subject) && kind !== 'refund_not_in_shop');
    const described = its.map(({ subject, kind, amount, suggestions }) =>
      [subject, kind, amount, ...suggestions.map(({ order }) => numberOf(order))].join(' '),
    );
    expect(described.sort()).toEqual(breaks);
  });

  test('refunds and disputes follow their payment', () => {
    expect(shop.orders.find(({ order_id }) => order_id === '70003467')).toMatchObject({ refunded_minor: 400 });
    expect(shop.breaks.find(({ source }) => source === 'dispute')).toMatchObject({ orderNumber: 'TH-003467' });
  });

  test("a transfer is a capture in the ledger, and the customer's payment at the bank", async () => {
    const shares = shop.ledger.filter(({ record_id }) => /^bank:B[12]\b/.test(`${record_id}`));
    expect(lines(shares, 'record_id', 'parent_id', 'amount_minor', 'status')).toEqual([
      'bank:B1 70003301 3301 attributed',
      'bank:B2:for:70003312 70003312 3312 attributed',
      'bank:B2:for:70003323 70003323 3323 attributed',
    ]);
    expect((await shop.run.table('bank')).find(({ line_id }) => line_id === 'B2')).toMatchObject({
      status: 'customer_payment',
      matched_to: '70003312 70003323',
      matched_by: 'reference',
    });
  });

  test('explain says why a link was made, and shows the line of the statement', async () => {
    const story = await explain('TH-003367', { home: shop.home });
    expect(story.matches.map(({ reason }) => reason)).toEqual([
      "its text has the order's number; the payer has the customer's name; the amount is less than the order lacks; " +
        'it came 2 days after the order',
    ]);
    expect(story.timeline.at(-1)).toMatchObject({ record_id: 'bank:B6', file: 'bank.csv', outcome: 'counted' });
    expect(story.timeline.at(-1).text).toContain('OEST');
  });

  test('no name, address or text is stored outside the evidence', () => {
    const stored = readdirSync(shop.home, { recursive: true, encoding: 'utf8' })
      .filter((path) => !path.startsWith('evidence') && statSync(join(shop.home, path)).isFile())
      .map((path) => readFileSync(join(shop.home, path), 'latin1'));
    expect(stored.join()).toContain('70003367');
    expect(stored.join()).not.toMatch(/Quill|Vale@|example\.com|bedankt|Kerkstraat/i);
  });

  test('the order of files and rows changes nothing', async () => {
    const { matches, ledger, breaks } = await matched(shopFiles((rows) => rows.toReversed()));
    expect({ matches, ledger, breaks }).toEqual({ matches: shop.matches, ledger: shop.ledger, breaks: shop.breaks });
  });

  test("accepting a likely match brings out its order's break", async () => {
    await acceptBreaks(['bank:B9'], { home: shop.home, reason: 'a gift' });
    const { breaks } = await listBreaks({ home: shop.home, search: '3401', estimate: false });
    expect(breaks.map(({ id }) => id)).toEqual(['order:70003401']);
  });
});

test("a capture in daybook's own layout gets suggestions, and is never linked", async () => {
  const { ledger, breaks } = await matched({
    'orders.csv': ordersFile([byCard(4001, '40.01')]),
    'captures.csv':
      'capture_id,order_id,currency,amount_minor,posted_at,received_at\n' +
      'c1,th70004001,EUR,4001,2026-01-10T10:00:20Z,2026-01-10T10:00:20Z\n',
  });
  expect(lines(ledger, 'record_id', 'status')).toContain('c1 missing_order');
  expect(breaks[0]).toMatchObject({ id: 'capture:c1', kind: 'missing_order', suggestions: [{ order: '70004001' }] });
});

test('where payments always come at once, a rare amount days later is only suggested', async () => {
  const usual = Array.from({ length: 20 }, (_, index) => byCard(5000 + index, `${50 + index}.00`));
  const { matches, breaks } = await matched({
    'orders.csv': ordersFile([...usual, byCard(5020, '77.70')]),
    'stripe.csv': stripeFile([
      ...usual.map(({ name, total }) => charge(`ch_${name}`, total, { text: name })),
      charge('ch_late', '77.70', { at: '13 10:00:00' }),
    ]),
  });
  expect(matches).toHaveLength(20);
  expect(breaks).toMatchObject([{ id: 'capture:ch_late', kind: 'likely_match', parent: '70005020' }]);
});

test('in a sale of 10,000 equal amounts in one hour, customers are linked and nobody else is', async () => {
  const at = (index: number, delay: number) =>
    new Date(Date.UTC(2026, 0, 10, 10) + index * 360 + delay).toISOString().slice(8, 19).replace('T', ' ');
  const inLetters = (index: number) => [...`${index}`].map((digit) => 'bcdfghjklm'[Number(digit)]).join('');
  const whoOf = (index: number) => ['Guest Buyer', '', `Buyer No${inLetters(index)}`][index % 3];
  const indexes = Array.from({ length: 10_000 }, (_, index) => index);
  const { matches, breaks } = await matched({
    'orders.csv': ordersFile(
      indexes.map((index) => ({ name: `#${index}`, total: '20.00', at: at(index, 0), who: whoOf(index) })),
    ),
    'stripe.csv': stripeFile(
      indexes.map((index) => ({ id: `ch_${index}`, amount: '20.00', at: at(index, 9000), who: whoOf(index) })),
    ),
  });
  const expected = indexes.filter((index) => index % 3 === 2).map((index) => `ch_${index} 70${index}`);
  expect(matches.map(({ payment_id, order_id }) => `${payment_id} ${order_id}`).sort()).toEqual(expected.sort());
  // Nearly every other payment is one break, which stands for an order too.
  expect(breaks.filter(({ kind }) => kind === 'likely_match')).toHaveLength(6667);
  expect(breaks.length).toBeLessThan(6667 * 1.01);
});
