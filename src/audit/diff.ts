import { InputError } from '../core/errors.js';
import { compareTables, type NamedRows, type TableDifference } from '../files/compare.js';
import { jobOf, replayableOutputOf } from '../jobs/index.js';
import type { ReconciliationDiff } from '../reconcile/diff/reconciliations.js';
import type { AuditOptions } from '../runs/options.js';
import { readableRun } from '../runs/readable-run.js';
import { listingOf, type RunListing } from '../runs/report.js';
import { readingHome } from '../runs/with-home.js';
import type { Run } from '../store/runs.js';

export interface DiffOptions extends AuditOptions {
  /** The most changed orders, and rows of each table, to list. Counts and sums are always whole. Default: 10,000. */
  limit?: number | undefined;
}

export interface Diff extends Partial<ReconciliationDiff> {
  before: RunListing;
  after: RunListing;
  /** Row for row. A reconciliation's `orders` and `ledger` are told by the other fields instead. */
  tables: TableDifference[];
}

/** What changed from one run of a job to another. */
export async function diff(before: string, after: string, options: DiffOptions = {}): Promise<Diff> {
  const { limit = 10_000 } = options;
  return readingHome(options, async (home) => {
    const runs = {
      before: await readableRun(home, before, options),
      after: await readableRun(home, after, options),
    };
    assertSameJob(runs.before, runs.after);
    const audit = await jobOf(runs.after).audit();
    const tablesOf = async (run: Run): Promise<NamedRows[]> => {
      const { tables } = await replayableOutputOf(home, run);
      return audit.tablesToDiff?.(tables) ?? tables;
    };

    return home.tables.withSession(
      async (session) => ({
        before: listingOf(runs.before),
        after: listingOf(runs.after),
        ...(await audit.changes?.find(home, runs, session, limit)),
        tables: await compareTables(session, await tablesOf(runs.before), await tablesOf(runs.after), limit),
      }),
      options.signal,
    );
  });
}

function assertSameJob(before: Run, after: Run): void {
  if (before.job === after.job) return;
  throw new InputError({
    code: 'different_jobs',
    problem: `${before.id} is a ${before.job} run, and ${after.id} is a ${after.job} run`,
    remedy: 'Compare two runs of the same kind; "daybook runs" lists them.',
    remedyInApi: 'Compare two runs of the same kind.',
  });
}
