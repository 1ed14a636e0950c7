import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { closedShop } from '../books/shop.js';
import { carried, journalOf, transfer } from '../books/support.js';

const CHECKERS = {
  'journal.beancount': (path: string) => ['bean-check', '--no-cache', path],
  'journal.hledger': (path: string) => ['hledger', '--file', path, 'check', '--strict', 'ordereddates'],
};

/** What each program objects to, after an edit to the journal. It is empty for a sound one. */
function objections(folder: string, edit = (text: string) => text) {
  return Object.entries(CHECKERS).map(([file, commandFor]) => {
    const path = join(folder, `edited-${file}`);
    writeFileSync(path, edit(readFileSync(join(folder, file), 'utf8')));
    const [program = '', ...words] = commandFor(path);
    const env = { ...process.env, LC_ALL: 'C.UTF-8' };
    const { status, stdout, stderr, error } = spawnSync(program, words, { encoding: 'utf8', env });
    if (error) throw error;
    return status === 0 ? '' : `${status}: ${stdout}${stderr}`;
  });
}

test('any names and currencies are accepted, and a journal that is out by a cent is not', async () => {
  const names = ['(bad debts)', '* 6900', 'a;b  c|d', '"\n2026-01-01 open Assets:X', '貸倒', 'übrige:ß', '€', 'Income'];
  const postings = [
    transfer(5, 'payment', 'clearing/stripe', 'sales', 1234),
    transfer(5, 'payment', 'clearing/stripe', 'sales', 1000, { currency: 'KWD' }),
    transfer(5, 'payment', 'clearing/paypal', 'sales', 900, { currency: 'JPY' }),
    transfer(6, 'bank_line', 'bank', 'bank_other', 100),
    transfer(6, 'bank_line', 'bank/de12 3456', 'bank_other/Zinsen', 200),
    ...names.map((name, at) => transfer(31, 'write_off', `write_offs/${name}`, 'receivable', at + 1)),
  ];
  const accounts = [
    carried('clearing', 'stripe', 500, 1734),
    carried('bank', null, -100, 0),
    carried('in_transit', 'adyen', 70, 70),
  ];
  const settings = { journal: ['hledger'], accounts: { sales: 'Umsätze 19 %', receivable: 'Assets:Bank' } };
  const { folder } = await journalOf(postings, accounts, settings, 'A "shop" \\\nopen');

  expect(objections(folder)).toEqual(['', '']);
  const oneSide = objections(folder, (text) => text.replace(' 12.34 EUR', ' 12.35 EUR'));
  expect(oneSide).toEqual([
    expect.stringMatching(/does not balance/),
    expect.stringMatching(/could not balance|unbalanced/),
  ]);
  const bothSides = objections(folder, (text) => text.replace(/12\.34 EUR(\n.*)12\.34 EUR/, '12.35 EUR$112.35 EUR'));
  expect(bothSides).toEqual([expect.stringMatching(/Balance failed/), expect.stringMatching(/balance assertion/i)]);
});

test('a month in which nothing happened is accepted', async () => {
  const { folder } = await journalOf([], [], { journal: ['hledger'] });
  expect(objections(folder)).toEqual(['', '']);
});

test("a shop's closed months are accepted, and not without one of their entries", { timeout: 120_000 }, async () => {
  const { january, february } = await closedShop();
  expect([objections(january), objections(february)].flat()).toEqual(['', '', '', '']);
  const withoutCorrection = objections(february, (text) => text.replace(/^.*Correction.*fees.*\n( .*\n)+/m, ''));
  expect(withoutCorrection).toEqual([
    expect.stringMatching(/Balance failed/),
    expect.stringMatching(/balance assertion/i),
  ]);
});
