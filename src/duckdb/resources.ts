import type { DuckDBConnection } from '@duckdb/node-api';
import { InputError, messageOf } from '../core/errors.js';
import { type Sql, sql } from '../core/sql.js';

// Each thread holds buffers that cannot spill. With much less than this for each, a large sorted table runs out of memory.
const BYTES_PER_THREAD = 500_000_000;
// With the least, a few million orders sort without spilling, and the whole process stays under 2 GB.
const USUAL_BYTES = { least: 1_500_000_000, most: 4_000_000_000 };

export interface Resources {
  bytes: number;
  threads: number;
}

/** What DuckDB may use of a machine. A limit on memory also limits the threads. */
export function shareOf(machine: Resources, limit?: number): Resources {
  const usual = Math.min(Math.max(machine.threads * BYTES_PER_THREAD, USUAL_BYTES.least), USUAL_BYTES.most);
  const bytes = limit ?? Math.min(usual, machine.bytes);
  return { bytes, threads: Math.min(Math.max(Math.floor(bytes / BYTES_PER_THREAD), 1), machine.threads) };
}

/** Call it on a new instance, whose own defaults tell what the machine or its container has. */
export async function limitResources(connection: DuckDBConnection): Promise<void> {
  const ask = async (value: Sql): Promise<number> =>
    Number((await connection.runAndReadAll(sql`SELECT ${value}`.text)).value(0, 0));
  const machine = {
    bytes: await ask(sql`parse_formatted_bytes(current_setting('memory_limit'))`),
    threads: await ask(sql`current_setting('threads')`),
  };
  const given = process.env.DAYBOOK_MEMORY_LIMIT;
  const limit = given ? await ask(sql`parse_formatted_bytes(${given})`).catch(refuseLimit) : undefined;
  const { bytes, threads } = shareOf(machine, limit);
  await connection.run(sql`SET GLOBAL memory_limit = ${`${bytes}B`}; SET GLOBAL threads = ${threads}`.text);
}

function refuseLimit(error: unknown): never {
  throw new InputError({
    code: 'bad_option',
    problem: `DAYBOOK_MEMORY_LIMIT is "${process.env.DAYBOOK_MEMORY_LIMIT}": ${messageOf(error)}`,
    remedy: 'Give a size such as 500MB or 4GB.',
  });
}
