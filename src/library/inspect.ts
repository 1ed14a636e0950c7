import { access, constants, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { describeFault, type Fault, hasCode, InputError, messageOf, withOptionsRenamed } from '../core/errors.js';
import { checkOptions, type Given, loadOptions, mentionOf } from '../core/options/schema.js';
import type { Mention } from '../core/phrases.js';
import type { Session } from '../duckdb/session.js';
import { isFeedMapping } from '../files/mapping/option.js';
import type { SourceFile } from '../files/read/model.js';
import { readOptionsIn } from '../files/read/options.js';
import { isZip, unzipped } from '../files/read/zip.js';
import { withTemporarySession } from '../runs/temporary-session.js';
import { knownSources } from '../sources/known.js';
import type { Inspection } from '../sources/preview.js';
import { INSPECT_OPTIONS } from './inspect-options.js';

export type { Inspection };

export interface InspectOptions extends Given<typeof INSPECT_OPTIONS> {}

const FEEDS = { orders: 'order', captures: 'capture', refunds: 'refund', bank: undefined } as const;

/** Shows how a file would be read. It runs no job and stores nothing. */
export async function inspect(file: string, given: InspectOptions = {}): Promise<Inspection> {
  const { cwd = '.', ...checked } = checkOptions(INSPECT_OPTIONS, given);
  const options = await loadOptions(INSPECT_OPTIONS, checked, cwd);
  const request = {
    file: { path: resolve(cwd, file), name: file },
    options: readOptionsIn(options.timezone, options.reading),
    feed: options.as && FEEDS[options.as],
    isStatement: options.as === 'bank',
    mapping: options.mapping,
    rows: options.rows,
    sources: knownSources(options.layouts),
    currency: options.currency,
  };
  await checkReadable(request.file.path, file);
  const { draft, preview } = await import('../sources/preview.js');
  const found = await withTemporarySession(async (session): Promise<Inspection> => {
    const opened = { ...request, session, file: await firstIn(request.file, session) };
    if (!options.draft) return preview(opened);
    return { ...(await preview({ ...opened, feed: undefined })), draft: await draft(opened) };
  }, options.signal);
  return rewordedInspection(found, (fault) => withOptionsRenamed(fault, withOneMapping));
}

/** A run has a mapping for each feed, and `inspect` has just one. */
const withOneMapping = (mention: Mention): Mention =>
  isFeedMapping(mention.key) ? { ...mention, ...mentionOf(INSPECT_OPTIONS, 'mapping') } : mention;

export function rewordedInspection(found: Inspection, reword: (fault: Fault) => Fault): Inspection {
  if (!found.fault) return found;
  const fault = reword(found.fault);
  return { ...found, fault, problem: describeFault(fault) };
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
