import type { RunReport } from '../runs/report.js';
import type { JobOptions } from '../runs/run-job.js';
import { withDay } from './calendar.js';
import type { NamedJob } from './config/load.js';

/** Calls the job's library function. Each ignores the settings that say when and how a job is operated. */
export async function startJob(job: NamedJob, day: string, cutoff: number, options: JobOptions): Promise<RunReport> {
  const dated = <Paths extends string[] | undefined>(paths: Paths): Paths =>
    paths?.map((path) => withDay(path, day)) as Paths;
  const common = { ...options, name: job.name, keepFiles: job.keepFiles ?? false, cwd: job.folder };
  switch (job.job) {
    case 'reconcile': {
      const { reconcile } = await import('../library/reconcile/index.js');
      const feeds = { orders: dated(job.orders), captures: dated(job.captures), refunds: dated(job.refunds) };
      const downloads = { input: dated(job.input), bank: dated(job.bank) };
      return reconcile({
        ...job,
        ...common,
        ...feeds,
        ...downloads,
        quietDays: job.quietDays ?? {},
        cutoff: new Date(cutoff),
      });
    }
    case 'normalize': {
      const { normalize } = await import('../library/normalize/index.js');
      // --out takes the place of either destination in the file.
      const outputDir = options.out || job.outputDir === undefined ? undefined : withDay(job.outputDir, day);
      return normalize({ ...job, ...common, input: dated(job.input), outputDir });
    }
    case 'card-lag': {
      const { cardLag } = await import('../library/card/index.js');
      return cardLag({ ...job, ...common, input: dated(job.input), panel: dated(job.panel) });
    }
    case 'card-redate': {
      const { cardRedate } = await import('../library/card/index.js');
      return cardRedate({ ...job, ...common, input: dated(job.input), calendar: dated(job.calendar) });
    }
  }
}
