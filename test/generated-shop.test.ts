import { describe, expect, test } from 'vitest';
import { judge, truthRows } from '../bench/shop/judge.mjs';
import { sum } from '../bench/shop/luck.mjs';
import { COUNTRIES, shopFiles } from '../bench/shop/shop.mjs';

const minor = (decimal) => {
  const [whole, cents = ''] = decimal.replace(/,(?=\d{3})/g, '').split(/[.,]/);
  return Number(whole + cents.padEnd(2, '0'));
};
const amounts = (rows) => sum(rows, (row) => Number(row.amount_minor));

/** For each file of payments, a pattern that catches the amount of every payment in it. */
const PAYMENTS = {
  'balance_history.csv': /^\w+,charge,\w+,([\d.]+),/gm,
  'settlement_detail_report.csv': /,Settled,\w+,EUR,,([\d.]+),/g,
  'payment_transactions_export.csv': /,charge,(?:[^,]*,){7}([\d.]+),/g,
  'Download.CSV': / Payment","Completed","\w+","([\d.,]+)"/g,
  'cod-remittance.csv': /,([\d.]+),[\d.]+$/gm,
};

/** For each statement, a pattern that catches every credit and its id, and how to read the amount. */
const CREDITS = {
  'statement.sta': [/^:61:\d{10}C([\d,]+)NTRFNONREF\/\/(\w+)/gm, minor],
  'statement.xml': [/<Ntry><Amt Ccy="EUR">([\d.]+)<\/Amt><CdtDbtInd>CRDT.*?<AcctSvcrRef>(\w+)/g, minor],
  'statement.bai': [/^16,165,(\d+),Z,(\w+)/gm, Number],
};

describe.each(COUNTRIES)('the generated shop in %s', (country) => {
  const options = { country, seed: 7, orders: 600 };
  const shop = shopFiles(options);
  const files = [...Object.entries(shop.jan), ...Object.entries(shop.feb)];
  const [payments, bank, problems] = ['payments', 'bank', 'problems'].map((name) =>
    truthRows(shop.truth[`${name}.csv`]),
  );

  test('depends on its seed alone', () => {
    expect(shopFiles(options)).toEqual(shop);
    expect(shopFiles({ ...options, seed: 8 }).jan).not.toEqual(shop.jan);
  });

  test("was paid what its processors' rows and its bank's lines add up to", () => {
    const credits = files
      .filter(([name]) => name in CREDITS)
      .flatMap(([name, text]) => {
        const [pattern, read] = CREDITS[name];
        return [...text.matchAll(pattern)].map(([, amount, id]) => ({ id, amount_minor: String(read(amount)) }));
      });
    expect(credits).toEqual(
      bank.filter((line) => Number(line.amount_minor) > 0).map(({ id, amount_minor }) => ({ id, amount_minor })),
    );

    const collected = files
      .filter(([name]) => name in PAYMENTS)
      .flatMap(([name, text]) => [...text.matchAll(PAYMENTS[name])].map(([, amount]) => minor(amount)));
    const transferred = amounts(bank.filter(({ kind }) => kind === 'customer_transfer'));
    const stray = amounts(problems.filter(({ kind }) => kind === 'charge_without_order'));
    const paid = amounts(payments.filter(({ kind }) => kind === 'payment'));
    expect(paid).toBeGreaterThan(0);
    expect(paid + stray).toBe(sum(collected, Number) + transferred);
  });
});

test('a score counts wrong amounts, needless breaks and wrong links', () => {
  const payment = (id, order) => ({ id, kind: 'payment', order_id: order, order_name: `#${order}` });
  const capture = (id, order) => ({ source: 'capture', status: 'attributed', record_id: id, parent_id: order });
  const truth = {
    problems: [
      { keys: '#1', amount_minor: '500' },
      { keys: '#2', amount_minor: '700' },
    ],
    benign: [{ kind: 'undecidable', keys: '#3' }],
    payments: [payment('a', '1'), payment('b', '2')],
  };
  const breaks = ['1', '2', '3', '4'].map((order) => ({ id: `order:${order}`, amount: '500' }));
  expect(judge(truth, { breaks, ledger: [capture('bank:a', '1'), capture('bank:b', '1')] })).toMatchObject({
    passes: false,
    missed: [{ keys: '#2' }],
    falseBreaks: [{ id: 'order:4' }],
    linked: [{ id: 'a' }],
    wrongLinks: [{ id: 'b', linkedTo: '1' }],
  });
});
