import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { sql } from '../dist/core/sql.js';
import { TableEngine } from '../dist/duckdb/engine.js';
import { scratchFolder, scratchSession } from './support/scratch.js';

test('an engine closes only after the connections that are being made, and then makes none', async () => {
  const engine = new TableEngine(scratchFolder());
  await engine.withSession((session) => session.run(sql`SELECT 1`));
  const counts = Array.from({ length: 50 }, () => engine.withSession((session) => session.count(sql`FROM range(3)`)));
  await engine.close();
  expect(await Promise.all(counts)).toEqual(Array(50).fill(3));
  await expect(engine.withSession((session) => session.run(sql`SELECT 1`))).rejects.toThrow('once it is closed');
});

test('closing a session stops its statement, and no other starts', async () => {
  const session = scratchSession();
  await session.run(sql`SELECT 1`);
  const endless = session.all(sql`SELECT sum(hash(range)) FROM range(1e15::BIGINT)`).catch((error) => error.message);
  await sleep(20);
  await session.close();
  expect(await endless).toMatch(/interrupt/i);
  await expect(session.run(sql`SELECT 1`)).rejects.toThrow('closed session');
});
