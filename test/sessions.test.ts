import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { sql } from '../dist/core/sql.js';
import { TableEngine } from '../dist/duckdb/engine.js';
import { scratchFolder, scratchSession } from './support/scratch.js';

test('an engine closes only after the connections that are being made, and then makes none', async () => {
  const engine = new TableEngine(scratchFolder());
  await engine.withSession((session) => session.run(sql`SELECT 1`));
  const counts = Array.from({ length: 50 }, () => engine.withSession((session) => session.count(sql`FROM range(3)`)));
  // A statement takes its turn in a microtask. After those, and before any I/O, all 50 are connecting.
  await new Promise((resolve) => process.nextTick(resolve));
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

test("statements run at the same time, and each can read the session's tables", async () => {
  const session = scratchSession();
  const held = await session.materialize(sql`FROM range(5000)`);
  const batches = session.batches(held);
  const { value: first } = await batches.next();
  expect(await Promise.all([1, 2, 3].map(() => session.count(held)))).toEqual([5000, 5000, 5000]);
  let rows = first.length;
  for await (const batch of batches) rows += batch.length;
  expect(rows).toBe(5000);
});

test("a session's tables go with it, also when it was stopped, and another's stay", async () => {
  const engine = new TableEngine(scratchFolder());
  onTestFinished(() => engine.close());
  await engine.withSession(async (other) => {
    const kept = await other.materialize(sql`FROM range(2)`);
    const stop = new AbortController();
    const stopped = engine.withSession(async (session) => {
      await session.materialize(sql`FROM range(3)`);
      stop.abort(new Error('stopped'));
      await session.materialize(sql`FROM range(3)`);
    }, stop.signal);
    await expect(stopped).rejects.toThrow('stopped');
    expect([await other.count(sql`FROM duckdb_tables()`), await other.count(kept)]).toEqual([1, 2]);
  });
});
