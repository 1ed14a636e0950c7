import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../dist/index.js';
import { lines, workspace } from './support.js';

const ROW = { txn_id: 'a', card_type: 'debit', date: '2024-03-11', file_date: '2024-03-12', amount: 1, user_id: 'u' };
const second = (changes: object) => ({ input: [ROW, { ...ROW, ...changes }] });
const calendar = (...rows: string[]) => lines('day,fill_day', ...rows);

const FILES = {
  'broken.json': '{',
  'people.csv': lines('name', 'u'),
  'either-way.csv': lines('txn_id,card_type,date,amount', 'a,debit,01/02/2024,1'),
  'words.csv': lines('txn_id,card_type,date,amount', 'a,debit,2024-03-11,1', '', 'b,debit,2024-03-11,ten'),
  'null.csv': calendar('2024-03-09,'),
  'twice.csv': calendar('2024-03-09,2024-03-11', '2024-03-09,2024-03-11'),
  'backward.csv': calendar('2024-03-09,2024-03-08'),
  'chain.csv': calendar('2024-03-09,2024-03-10', '2024-03-10,2024-03-11'),
};

test.each([
  ['lag', { threshold: 127 }, /`threshold`/],
  ['lag', { threshold: 70.5 }, /`threshold`/],
  ['lag', { maxAdjustment: 0.9 }, /`maxAdjustment`/],
  ['lag', { maxAdjustment: Infinity }, /`maxAdjustment`/],
  ['lag', { transactionType: 'both' }, /`transactionType`/],
  ['lag', { groups: ['user_id', 'user_id'] }, /`groups`.*user_id/],
  ['lag', { groups: ['card_type'] }, /`groups`.*card_type/],
  ['lag', { groups: ['lag'] }, /"lag".*lag_curve/],
  ['lag', { profile: 'broken.json' }, /broken\.json/],
  ['lag', { profile: { date: null } }, /"date"/],
  ['lag', { profile: { constructor: 'x' } }, /"constructor"/],
  ['lag', { central: true }, /central_lag_adjustment_dow/],
  ['lag', { panel: 'people.csv' }, /people\.csv.*user_id/],
  ['lag', { panel: 'absent.csv' }, /absent\.csv/],
  ['lag', second({ txns: 1 }), /"txns" column already/],
  ['lag', second({ card_type: 1.5 }), /:2: .*card_type.*1\.5/],
  ['lag', second({ date: '2024-3-1' }), /:2: .*date.*2024-3-1/],
  ['lag', second({ date: '2024-03-01T00:00:00Z' }), /:2: .*date.*2024-03-01T/],
  ['lag', second({ date: 20240301 }), /:2: .*date.*20240301/],
  ['redate', { dataset: 'yoda' }, /`dataset`/],
  ['redate', { adjustmentType: 'sum' }, /`adjustmentType`/],
  ['redate', { profile: { calendar: 'uk' } }, /"calendar"/],
  ['redate', { profile: { debit: 'credit' } }, /"debit"/],
  ['redate', { profile: { id_type: 'int' } }, /:1: "a" in column "txn_id"/],
  ['redate', { input: [{ ...ROW, txn_id: 2 ** 31 }], profile: { id_type: 'int' } }, /"2147483648" in column "txn_id"/],
  ['redate', second({ txn_id: 2n ** 63n }), /:2: "9223372036854775808" in column "txn_id"/],
  ['redate', second({ txn_id: true }), /:2: "true" in column "txn_id"/],
  ['redate', second({ txn_id: 1.5 }), /:2: .*txn_id.*1\.5/],
  ['redate', second({ amount: true }), /:2: .*amount.*true/],
  ['redate', second({ amount: '1e30' }), /:2: "1e30" in column "amount" is too large/],
  ['redate', { input: 'words.csv' }, /words\.csv:4: .*amount.*ten/],
  ['redate', { input: 'either-way.csv' }, /`reading\.dateOrder`/],
  ['redate', { calendar: 'null.csv' }, /null\.csv:2: .*empty/],
  ['redate', { calendar: 'twice.csv' }, /twice\.csv:3: .*twice/],
  ['redate', { calendar: 'backward.csv' }, /backward\.csv:2: .*before/],
  ['redate', { calendar: 'chain.csv' }, /chain\.csv:2: .*itself/],
] as const)('%s refuses %o', async (job, options, message) => {
  const space = workspace(FILES);
  const error = await space[job]({ input: [ROW], profile: {}, out: 'out', ...options } as never).catch(
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect(existsSync(join(space.cwd, 'out'))).toBe(false);
});

test('a decimal too wide to pass through is refused, and not rounded', async () => {
  const input = join(import.meta.dirname, 'wide-decimal.parquet');
  await expect(workspace().redate({ input, profile: {} })).rejects.toThrow(/"amount" is a decimal of more than 38/);
});
