import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { TableEngine } from '../../dist/duckdb/engine.js';
import { writeOutput } from '../../dist/files/write/output.js';
import { writePackage } from '../../dist/files/write/xlsx/package.js';
import { scratchFolder } from '../support/scratch.js';

test.each(['xlsx', 'sqlite'] as const)('timers run while %s is written, and can stop it', async (format) => {
  const engine = new TableEngine(scratchFolder());
  onTestFinished(() => engine.close());
  const folder = scratchFolder();
  const count = 3_000_000;
  const output = { tables: [{ name: 'things', rows: sql`FROM range(${count})`, count }], attachments: [] };
  const stop = new AbortController();
  const writing = engine.withSession((session) => writeOutput(session, output, folder, { format }), stop.signal);

  await vi.waitUntil(() => existsSync(join(folder, `daybook.${format}`)), { timeout: 60_000 });
  stop.abort(new Error('stopped'));
  await expect(writing).rejects.toThrow('stopped');
});

test('a workbook that is stopped ends the work of its sheet first', async () => {
  const stop = new AbortController();
  let hasEnded = false;
  async function* xml() {
    yield '<worksheet>';
    stop.abort(new Error('stopped'));
    await sleep(100);
    hasEnded = true;
  }
  const writing = writePackage([{ name: 'things', xml }], '', join(scratchFolder(), 'book.xlsx'), stop.signal);
  await expect(writing).rejects.toThrow('stopped');
  expect(hasEnded).toBe(true);
});
