import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.js';
import { refusal } from './capped.js';

const ARGS = ['--input', 'cards.csv', '--dataset', 'skywalker'];
const cards = (amount) =>
  scratchFolder({ 'cards.csv': `txn_id,source,yipit_cobrand_id,date,amount\na,bank,1,2024-03-11,${amount}\n` });

test.each(['lag', 'redate'])('%s refuses more than 50 groups', async (job) => {
  const groups = Array.from({ length: 51 }, (_, index) => `--group=column_${index}`);
  expect(await refusal(['card', job, ...ARGS, ...groups], { cwd: cards(1) })).toContain(
    '--group is given 51 times\nGive at most 50.',
  );
});

test.each([
  ['one cent too many', '92233720368547758.08'],
  ['a vast exponent', '1e999999999999'],
])('an amount with %s for 64 bits is refused', async (_, amount) => {
  expect(await refusal(['card', 'redate', ...ARGS], { cwd: cards(amount) })).toMatch(/cards\.csv:2: .*64 bits/);
});
