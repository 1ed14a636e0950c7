// A scenario's folder has its inputs in `in`, its home in `home` and its output in `out`.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';

const EXAMPLES = new URL('../../examples/', import.meta.url);

export const copyExample = (name, folder) => cpSync(new URL(name, EXAMPLES), join(folder, 'in'), { recursive: true });
export const placeIn = (folder) => ({ cwd: folder, home: join(folder, 'home'), out: 'out', engine: 'direct' });

export const homeIn = (folder) => ({ home: join(folder, 'home') });

/** The bytes of each table in `out`, or nothing. A report names its run, so it is left out. */
export function tablesIn(folder) {
  const out = join(folder, 'out');
  if (!existsSync(out)) return undefined;
  const names = readdirSync(out).filter((name) => /\.(csv|jsonl|parquet|xlsx|sqlite)$/.test(name));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(out, name), 'latin1')]));
}

export function readingStore(folder, read) {
  const store = new Sqlite(join(folder, 'home/daybook.sqlite'));
  try {
    return read(store);
  } finally {
    store.close();
  }
}

/** What the store holds, read without the product, which would migrate it. */
export const contentsOf = (folder) =>
  readingStore(folder, (store) => {
    const column = (query) => store.prepare(query).pluck().all();
    return {
      format: column('PRAGMA user_version'),
      schema: column('SELECT sql FROM sqlite_schema ORDER BY name'),
      runs: column('SELECT id FROM runs ORDER BY 1'),
      files: column('SELECT run || position || name || sha256 FROM run_files ORDER BY 1'),
      seals: column('SELECT kind || subject FROM seals ORDER BY position'),
      checkpoints: column('SELECT digest FROM checkpoints ORDER BY id'),
      parts: column('SELECT sha256 FROM part_chunks ORDER BY 1'),
      evidence: readdirSync(join(folder, 'home/evidence')).sort(),
    };
  });

/** Each different decision in the log, and how many `times` it is there. */
export function decisionsIn(folder) {
  const query =
    'SELECT kind, subject, details, decided_by, reason, count(*) AS times FROM decisions GROUP BY 1, 2, 3, 4, 5';
  return readingStore(folder, (store) => store.prepare(query).all());
}

/** A scenario that runs one of the jobs. */
export function job(command, library, options, prepare) {
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
  return {
    isJob: true,
    prepare,
    args: [...command.split(' '), ...flags, '--out', 'out'],
    run: (folder) => library({ ...options, ...placeIn(folder) }),
    published: tablesIn,
    result: tablesIn,
  };
}
