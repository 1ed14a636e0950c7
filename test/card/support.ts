import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Sql, sql } from '../../dist/core/sql.js';
import { cardLag, cardRedate } from '../../dist/index.js';
import { scratchFolder, scratchSession } from '../support/scratch.js';

/** A folder with the given files, and both jobs set to run in it. */
export function workspace(files: Record<string, string | Uint8Array> = {}) {
  const cwd = scratchFolder(files);
  const common = { cwd, home: join(cwd, 'home'), engine: 'direct' } as const;
  return {
    cwd,
    lag: (options: Parameters<typeof cardLag>[0]) => cardLag({ ...common, ...options }),
    redate: (options: Parameters<typeof cardRedate>[0]) => cardRedate({ ...common, ...options }),
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
    parquet: (name: string, query: string) => scratchSession().run(sql`COPY ${new Sql(query)} TO ${join(cwd, name)}`),
  };
}

export const lines = (...rows: string[]) => rows.map((row) => `${row}\n`).join('');

export const dateText = (day: number) => new Date(day * 86_400_000).toISOString().slice(0, 10);
export const dayNumber = (date: string) => Date.parse(date) / 86_400_000;
