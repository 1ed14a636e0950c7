import pLimit from 'p-limit';
import { badOption } from '../core/errors.js';
import type { Home } from '../store/home.js';
import { deleteObject, listObjects, unfinishedUploads } from '../store/s3.js';
import { ObjectFolder } from './blobs.js';
import { objectStore } from './settings.js';

const DELETES_AT_ONCE = 16;

function urlOf(folder: string): string {
  const store = objectStore();
  if (store) return `${store}/${folder}`;
  throw badOption(
    "this command has DAYBOOK_OBJECT_STORE set, but the home's lasting worker does not",
    'Start "daybook serve" or "daybook worker" with the same settings as the command.',
  );
}

/** A run's folder is `HOME/RUN`, where `HOME` begins the names of its home's queues too. */
export const runFolder = (folder: string, signal: AbortSignal): ObjectFolder => new ObjectFolder(urlOf(folder), signal);

/** Empties the folder of the run that has just ended, and any that a killed command of this home left. */
export async function clearRunFolders(home: Home, homeFolder: string, ended: string): Promise<void> {
  const prefix = `${urlOf(homeFolder)}/`;
  function isSpent(url: string): boolean {
    const [run = ''] = url.slice(prefix.length).split('/');
    return run === ended || !home.runs.exists(run) || home.runs.get(run).status !== 'running';
  }

  const spent: string[] = [];
  for await (const { url } of listObjects(prefix)) if (isSpent(url)) spent.push(url);
  const limit = pLimit(DELETES_AT_ONCE);
  await Promise.all(spent.map((url) => limit(deleteObject, url)));

  // Listing these takes a permission of its own, which a bucket with a lifecycle rule for them need not give.
  const uploads = await unfinishedUploads(prefix).catch(() => []);
  for (const { url, abort } of uploads) if (isSpent(url)) await abort();
}
