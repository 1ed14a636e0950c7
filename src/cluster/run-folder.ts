import { InputError } from '../errors.js';
import type { Home } from '../store/home.js';
import { deleteObjects, listObjects } from '../store/s3.js';
import { ObjectFolder } from './blobs.js';
import { objectStore } from './settings.js';

function urlOf(folder: string): string {
  const store = objectStore();
  if (store) return `${store}/${folder}`;
  throw new InputError({
    code: 'bad_option',
    problem: "this command has DAYBOOK_OBJECT_STORE set, but the home's lasting worker does not",
    remedy: 'Start "daybook serve" or "daybook worker" with the same settings as the command.',
  });
}

/** A run's folder is `HOME/RUN`, where `HOME` is the name of its home's queue. */
export const runFolder = (folder: string, signal: AbortSignal): ObjectFolder => new ObjectFolder(urlOf(folder), signal);

/** Empties the folder of the run that has just ended, and any that a killed command of this home left. */
export async function clearRunFolders(home: Home, homeFolder: string, ended: string): Promise<void> {
  const prefix = `${urlOf(homeFolder)}/`;
  const urlsByRun = new Map<string, string[]>();
  for await (const { url } of listObjects(prefix)) {
    const [run = ''] = url.slice(prefix.length).split('/');
    if (!urlsByRun.has(run)) urlsByRun.set(run, []);
    urlsByRun.get(run)?.push(url);
  }
  for (const [run, urls] of urlsByRun) {
    const isInUse = run !== ended && home.runs.exists(run) && home.runs.get(run).status === 'running';
    if (!isInUse) await deleteObjects(urls);
  }
}
