import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import picomatch from 'picomatch';
import { DaybookError } from '../../core/errors.js';
import type { StepContext } from '../../steps/step.js';
import type { Content } from '../../store/evidence.js';
import { Fingerprints } from '../../store/fingerprints.js';
import type { Home } from '../../store/home.js';
import { type ListedObject, listObjects, readObject } from '../../store/s3.js';
import { MAX_FILES, tooManyFiles } from './file-limit.js';

/** The objects that an `s3://` path names, in order. As on a disk, it is one file, or else a folder, or else a glob. */
export async function findObjects(path: string, signal?: AbortSignal): Promise<ListedObject[]> {
  const folder = path.endsWith('/') ? path : `${path}/`;
  const [stem = path] = path.split(/[*?[{]/);
  const globStart = stem.lastIndexOf('/') + 1;
  const fitsGlob = stem === path ? () => false : picomatch(path.slice(globStart));
  const inFolder: ListedObject[] = [];
  const fitting: ListedObject[] = [];

  for await (const object of listObjects(stem, signal)) {
    const { url } = object;
    // Consoles make an empty object to stand for a folder.
    if (url.endsWith('/')) continue;
    if (url === path) return [object];
    const isHidden = url.includes('/.', folder.length - 1);
    if (url.startsWith(folder) && !isHidden) inFolder.push(object);
    else if (fitsGlob(url.slice(globStart))) fitting.push(object);
    if (inFolder.length + fitting.length > MAX_FILES) throw tooManyFiles();
  }
  return (inFolder.length > 0 ? inFolder : fitting).sort((left, right) => (left.url < right.url ? -1 : 1));
}

// No ETag has a space.
const STAMP_SEPARATOR = ' ';

/** The version of an object that was copied into the evidence under this hash, unless a later one has been since. */
export const etagWhenRead = (home: Home, url: string, sha256: string): string | undefined =>
  new Fingerprints(home.store).stampWith(url, sha256)?.split(STAMP_SEPARATOR)[0];

/** Copies an object into the evidence, exactly as it was listed. One that an earlier run copied is not fetched again. */
export async function keepObject({ home, run, signal }: StepContext, object: ListedObject): Promise<Content> {
  const { url, bytes, etag, modifiedMs } = object;
  const fingerprints = new Fingerprints(home.store);
  const stamp = [etag, bytes, modifiedMs].join(STAMP_SEPARATOR);
  const known = run.request.full ? undefined : fingerprints.recall(url, stamp);
  if (known && (await home.evidence.holds(known))) return { sha256: known, bytes };

  const body = await readObject(url, signal, etag);
  if (!body) throw changedSinceListed(url);
  const copy = home.workspaces.scratchFile();
  try {
    await pipeline(body, createWriteStream(copy), { signal });
    const content = await home.evidence.keep(copy, { reread: true });
    fingerprints.remember(url, content.sha256, stamp);
    return content;
  } finally {
    await rm(copy, { force: true });
  }
}

/** The step's next attempt lists the objects afresh. */
const changedSinceListed = (file: string): DaybookError =>
  new DaybookError({
    code: 'input_changed',
    at: { file },
    problem: 'the object was replaced or deleted while the inputs were being read',
    remedy: 'Wait until the uploads are over, then run again.',
  });
