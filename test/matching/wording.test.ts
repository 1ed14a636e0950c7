import { expect, test } from 'vitest';
import { bankFile, matched, type Order, ordersFile, stripeFile } from './support.js';

// Each case has an amount of its own, so that one run serves them all.

const byBank = (number: number, total: string, who: string): Order => ({
  name: `#${number}`,
  total,
  at: '10 10:00:00',
  who,
  method: 'Bank Deposit',
});
const transfer = (id: string, amount: string, who: string, text = '') => ({ id, amount, day: '12', who, text });

test('names and numbers are read as people in other trades and countries write them', async () => {
  const { matches } = await matched({
    'orders.csv': ordersFile([
      byBank(1110, '11.00', 'Nordlicht GmbH'),
      byBank(1220, '12.00', 'Harbour Trading Ltd'),
      byBank(1330, '13.00', 'Tom Reed Jr'),
      byBank(1440, '14.00', 'Stahlbau Weber GmbH'),
      byBank(1550, '150.00', 'Ada Quill'),
      byBank(1660, '160.00', 'Bo Marsh'),
      byBank(1770, '170.00', 'Cy Noble'),
      byBank(1880, '180.00', 'Di Frost'),
      byBank(1990, '19.00', 'Ed Stone'),
      byBank(2110, '21.00', 'Flo Brook'),
      byBank(2220, '22.00', 'Michał Wałęsa'),
      byBank(2330, '23.00', '王伟'),
      byBank(2440, '24.00', 'Gil Thorn'),
      byBank(2550, '25.00', 'Hal Vale'),
      { name: '#2660', total: '26.00', at: '05 10:00:00', who: 'Ivy Lake' },
      { name: '#2770', total: '90.00', at: '15 10:00:00', who: 'Ivy Lake' },
      { name: '#2880', total: '28.00', at: '06 10:00:00', who: 'Blue Cafe' },
      { name: '#2026', total: '20.00', at: '10 10:00:00' },
    ]),
    'stripe.csv': stripeFile([
      { id: 'year', amount: '99.00', at: '20 10:00:00', text: 'Invoice 2026-0042' },
      { id: 'namesake', amount: '28.00', at: '25 10:00:00', who: 'Red Cafe' },
      { id: 'returning', amount: '26.00', at: '15 10:05:00', who: 'Ivy Lake' },
    ]),
    'bank.csv': bankFile([
      transfer('legal-form', '11.00', 'Südwind GmbH'),
      transfer('trade', '12.00', 'Valley Trading Ltd'),
      transfer('suffix', '13.00', 'REED TOM'),
      transfer('company', '14.00', 'STAHLBAU WEBER'),
      transfer('check', '140.00', 'Somebody Else', 'DEPOSIT CHECK #1550'),
      transfer('account', '151.00', 'Somebody Else', 'Account #1660'),
      transfer('receipt', '161.00', 'Somebody Else', 'Receipt #1770-5566'),
      transfer('groups', '171.00', 'Somebody Else', 'Ref 1880 5566 7788'),
      transfer('wide', '19.00', 'ヤマダ タロウ', '注文番号１９９０'),
      transfer('arabic', '21.00', 'Somebody Else', 'طلب ٢١١٠'),
      transfer('stroke', '22.00', 'MICHAL WALESA'),
      transfer('short-name', '23.00', '王伟'),
      transfer('two', '49.00', 'Somebody Else', 'orders 2440/2550'),
    ]),
  });
  expect(matches.map(({ payment_id, order_id }) => `${payment_id} ${order_id.slice(-4)}`).sort()).toEqual([
    'arabic 2110',
    'company 1440',
    'returning 2660',
    'short-name 2330',
    'stroke 2220',
    'suffix 1330',
    'two 2440',
    'two 2550',
    'wide 1990',
  ]);
});
