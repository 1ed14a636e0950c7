import type { JobResults } from '../server/results.js';
import { type Answer, useApi } from './api.js';
import { isReconciliation } from './jobs.js';

const STORED_AS = 'job';
const LOOK_AGAIN_MS = 5000;

/** Every job with its completed runs, kept up to date. */
export const useJobResults = (): Answer<{ jobs: JobResults[] }> =>
  useApi<{ jobs: JobResults[] }>('/results', { againIn: () => LOOK_AGAIN_MS });

/** Makes this the job of pages whose address names none. */
export const rememberJob = (key: string): void => localStorage.setItem(STORED_AS, key);

/** The job that was looked at last, or else the reconciliation that ran last, or else whatever did. */
const usualJob = (jobs: readonly JobResults[]): JobResults | undefined =>
  jobs.find(({ key }) => key === localStorage.getItem(STORED_AS)) ?? jobs.find(isReconciliation) ?? jobs[0];

/** The job that an address names. The usual one stands in if it names none, or one that does not suit the page. */
export function followedJob(
  all: readonly JobResults[],
  suits: (job: JobResults) => boolean,
  key: string | undefined,
): JobResults | undefined {
  const named = all.find((job) => job.key === key);
  return key && (!named || suits(named)) ? named : usualJob(all.filter(suits));
}
