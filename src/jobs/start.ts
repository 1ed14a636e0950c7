import type { RunReport } from '../library/report.js';
import type { JobOptions } from '../library/run-job.js';
import { withDay } from './calendar.js';
import type { NamedJob } from './config/load.js';

/** Calls the job's library function. Each ignores the settings that say when and how a job is operated. */
export async function startJob(job: NamedJob, day: string, cutoff: number, options: JobOptions): Promise<RunReport> {
  const dated = (paths: string[] | undefined): string[] | undefined => paths?.map((path) => withDay(path, day));
  const common = { ...options, name: job.name, cwd: job.folder };
  switch (job.job) {
    case 'reconcile': {
      const { reconcile } = await import('../library/reconcile.js');
      const feeds = { orders: dated(job.orders), captures: dated(job.captures), refunds: dated(job.refunds) };
      return reconcile({ ...job, ...common, ...feeds, cutoff: new Date(cutoff) });
    }
  }
}
