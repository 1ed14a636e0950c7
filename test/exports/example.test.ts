import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { daybookJson, ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

test("the shop's command gives what its README says", async () => {
  const cwd = join(ROOT, 'examples/shop');
  const command = /^daybook (.*) --out january$/m.exec(readFileSync(join(cwd, 'README.md'), 'utf8'))?.[1] ?? '';
  const setting = { cwd, env: { DAYBOOK_HOME: scratchFolder() } };
  const { run, ...counts } = await daybookJson(command.split(' '), setting);
  expect(counts).toMatchObject({ orders: 9, matches: 2, exceptions: 0, set_aside: 7, settlement: 4, deposits: 4 });
  expect((await daybookJson(['show', run], setting)).summary).toMatchObject({
    orders: { paid: 5, partially_refunded: 1, unpaid: 2, over_captured: 1 },
    matches: { reference: 2 },
    batches: { closed: 4 },
    deposits: { matched: 2, missing: 1, in_transit: 1 },
  });
  const { breaks } = await daybookJson(['breaks', '--kind', 'likely_match'], setting);
  expect(breaks).toMatchObject([{ amount: '7200', suggestions: [{ orderNumber: '#1009' }] }]);
  const suggested = await daybookJson(['explain', 'order:6001009'], setting);
  expect(suggested.orders).toMatchObject([{ order_id: '6001009', status: 'unpaid' }]);
});
