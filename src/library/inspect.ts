import { access, constants, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { hasCode, InputError, messageOf } from '../core/errors.js';
import type { Session } from '../duckdb/session.js';
import { loadMapping } from '../files/mapping/load.js';
import type { Mapping } from '../files/mapping/mapping.js';
import type { SourceFile } from '../files/read/model.js';
import { type ReadOptions, readOptionsIn } from '../files/read/options.js';
import { isZip, unzipped } from '../files/read/zip.js';
import { checkedCount } from '../runs/options.js';
import { withPassingSession } from '../runs/passing-session.js';
import type { Inspection } from '../sources/preview.js';

export type { Inspection };

export interface InspectOptions {
  /** The feed to read the file as. Default: the one that its header, or the mapping, shows. */
  as?: 'orders' | 'captures' | 'refunds' | undefined;
  mapping?: string | Mapping | undefined;
  /** The zone of the run that is to read the file. Default: UTC. */
  timezone?: string | undefined;
  reading?: ReadOptions | undefined;
  /** How many rows to show. Default: 10. */
  rows?: number | undefined;
  cwd?: string | undefined;
  signal?: AbortSignal | undefined;
}

const FEEDS = { orders: 'order', captures: 'capture', refunds: 'refund' } as const;

/** Shows how a file would be read. It runs no job and stores nothing. */
export async function inspect(file: string, options: InspectOptions = {}): Promise<Inspection> {
  const { cwd = '.', mapping, rows = 10 } = options;
  const request = {
    file: { path: resolve(cwd, file), name: file },
    options: readOptionsIn(options.timezone, options.reading),
    feed: options.as && FEEDS[options.as],
    mapping: mapping ? await loadMapping(typeof mapping === 'string' ? resolve(cwd, mapping) : mapping) : undefined,
    rows: checkedCount('--rows', rows),
  };
  await checkReadable(request.file.path, file);
  const { preview } = await import('../sources/preview.js');
  return withPassingSession(
    async (session) => preview({ ...request, session, file: await firstIn(request.file, session) }),
    options.signal,
  );
}

/** The file itself, or the first one in an archive. */
async function firstIn(file: SourceFile, session: Session): Promise<SourceFile> {
  if (!isZip(file.name)) return file;
  const [first = file] = await unzipped(file, () => session.scratchFile('txt'), session.signal);
  return first;
}

async function checkReadable(path: string, name: string): Promise<void> {
  try {
    if (!(await stat(path)).isFile()) throw new Error('it is not a plain file');
    await access(path, constants.R_OK);
  } catch (error) {
    throw new InputError({
      code: 'unreadable_file',
      at: { file: name },
      problem: hasCode(error, 'ENOENT') ? 'there is no such file' : `cannot read it: ${messageOf(error)}`,
      remedy: 'Give the path of one file.',
    });
  }
}
