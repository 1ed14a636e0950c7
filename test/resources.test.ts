import { expect, onTestFinished, test, vi } from 'vitest';
import { sql } from '../dist/core/sql.js';
import { shareOf } from '../dist/duckdb/resources.js';
import { scratchSession } from './support/scratch.js';

const GB = 1e9;

test.each([
  [2, 16, undefined, 2, 1.5],
  [1, 16, undefined, 1, 1.5],
  [64, 256, undefined, 8, 4],
  [8, 1.5, undefined, 3, 1.5],
  [64, 256, 1, 2, 1],
  [64, 256, 16, 32, 16],
  [8, 16, 0.2, 1, 0.2],
])('%i cores, %d GB and a limit of %s GB give %i threads and %d GB', (cores, memory, limit, threads, bytes) => {
  expect(shareOf({ threads: cores, bytes: memory * GB }, limit && limit * GB)).toEqual({ threads, bytes: bytes * GB });
});

test('DAYBOOK_MEMORY_LIMIT reaches DuckDB, and a bad one is named', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const settings = sql`SELECT current_setting('memory_limit') AS memory, current_setting('threads') AS threads`;
  vi.stubEnv('DAYBOOK_MEMORY_LIMIT', '256MiB');
  expect(await scratchSession().one(settings)).toEqual({ memory: '256.0 MiB', threads: 1n });
  vi.stubEnv('DAYBOOK_MEMORY_LIMIT', 'lots');
  await expect(scratchSession().one(settings)).rejects.toThrow('DAYBOOK_MEMORY_LIMIT is "lots"');
});
