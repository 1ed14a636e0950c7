import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { addDays } from '../core/days.js';
import { CancelledError } from '../core/errors.js';
import { isObjectUrl } from '../store/request.js';
import { instantOn, weekdayOf, withDay } from './calendar.js';
import type { NamedJob } from './config/load.js';

const POLL_MS = 2000;
/** A file that changed this recently may still be arriving. */
const SETTLE_MS = 3000;
const UNFINISHED = /\.(part|partial|crdownload)$/i;

/** The files that a job expects on a day and does not have. An empty file counts as absent. */
export async function missingFiles(job: NamedJob, day: string, settleMs = 0): Promise<string[]> {
  const missing: string[] = [];
  for (const { path, on } of job.expect) {
    if (on && !on.some((weekday) => weekday === weekdayOf(day))) continue;
    const pattern = withDay(path, day);
    if (!(await hasArrived(pattern, job.folder, settleMs))) missing.push(pattern);
  }
  return missing;
}

async function hasArrived(pattern: string, cwd: string, settleMs: number): Promise<boolean> {
  if (isObjectUrl(pattern)) {
    const { findObjects } = await import('../activities/manifest/object-inputs.js');
    // An object appears whole, so it needs no time to settle.
    return (await findObjects(pattern)).some(({ url, bytes }) => bytes > 0 && !UNFINISHED.test(url));
  }
  const { glob } = await import('tinyglobby');
  const matches = await glob(pattern, { cwd, absolute: true });
  const files = [resolve(cwd, pattern), ...matches.filter((path) => !UNFINISHED.test(path))]
    .flatMap((path) => statSync(path, { throwIfNoEntry: false }) ?? [])
    .filter((stats) => stats.isFile() && stats.size > 0);
  return files.length > 0 && files.every((stats) => Math.abs(Date.now() - stats.mtimeMs) >= settleMs);
}

function deadlineOf({ waitUntil, schedule, timezone }: NamedJob, day: string): number {
  if (waitUntil === undefined) return 0;
  const isAfterMidnight = schedule !== undefined && waitUntil < schedule;
  return instantOn(isAfterMidnight ? addDays(day, 1) : day, { time: waitUntil, timezone });
}

export interface Waiter {
  signal?: AbortSignal | undefined;
  /** Called once, if there is anything to wait for. */
  onWait(message: string): void;
}

/** Returns when the day's files are there, or its deadline has passed. `current` gives the job as it is by then. */
export async function waitForFiles(current: () => NamedJob, day: string, { signal, onWait }: Waiter): Promise<void> {
  for (let polls = 0; Date.now() < deadlineOf(current(), day); polls++) {
    const job = current();
    // A path that cannot be read ends the wait, so that the day fails with that cause and is reported.
    const missing = await missingFiles(job, day, SETTLE_MS).catch(() => []);
    if (missing.length === 0) return;
    if (polls === 0) onWait(`Waiting until ${job.waitUntil} ${job.timezone} for ${missing.join(', ')}.`);
    await sleep(POLL_MS, undefined, { signal }).catch(() => Promise.reject(new CancelledError()));
  }
}
