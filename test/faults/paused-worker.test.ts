import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cleanOutput, expectDone, JOB, shop } from '../temporal/shop.js';

test("a command does not wait for ever on the home's only worker, if that is paused", async () => {
  const books = shop();
  const worker = books.start(['worker'], { trouble: 'hold' });
  await worker.says('Worker ready');
  const command = books.start(JOB);
  await worker.says('holding');
  worker.child.kill('SIGSTOP');
  // Spares the test the twenty seconds.
  const locks = join(books.home, 'locks');
  const ageing = setInterval(() => {
    for (const name of readdirSync(locks)) utimesSync(join(locks, name), 0, 0);
  }, 100);

  expectDone(await command.done.finally(() => clearInterval(ageing)));
  expect(command.output.stderr).toContain('carries on by itself');
  expect(books.output()).toEqual(await cleanOutput());
});
