import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { TableEngine } from '../../dist/duckdb/engine.js';
import { writeOutput } from '../../dist/files/write/output.js';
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
