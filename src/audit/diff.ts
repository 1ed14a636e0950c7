import { InputError } from '../core/errors.js';
import { type Relation, sql } from '../core/sql.js';
import { outputOf } from '../jobs/index.js';
import { diffReconciliations, type ReconciliationDiff } from '../reconcile/diff/reconciliations.js';
import type { ReconcileSettings } from '../reconcile/settings.js';
import { type AuditOptions, checkedCount } from '../runs/options.js';
import { readableRun } from '../runs/readable-run.js';
import { listingOf, type RunListing } from '../runs/report.js';
import { readingHome } from '../runs/with-home.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import { compareTables, type NamedRows, type TableDifference } from './compare.js';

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
  const limit = checkedCount('limit', options.limit ?? 10_000);
  return readingHome(options, async (home) => {
    const runs = {
      before: await readableRun<ReconcileSettings>(home, before, options),
      after: await readableRun<ReconcileSettings>(home, after, options),
    };
    assertSameJob(runs.before, runs.after);
    const isReconciliation = runs.before.job === 'reconcile';

    return home.tables.withSession(
      async (session) => ({
        before: listingOf(runs.before),
        after: listingOf(runs.after),
        ...(isReconciliation ? await diffReconciliations(home, runs, session, limit) : {}),
        tables: await compareTables(
          session,
          await comparedTables(home, runs.before),
          await comparedTables(home, runs.after),
          limit,
        ),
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
  });
}

async function comparedTables(home: Home, run: Run): Promise<NamedRows[]> {
  const { tables } = await outputOf(home, run);
  if (run.job === 'reconcile') return tables.filter(({ name }) => !['orders', 'ledger'].includes(name));
  if (run.job !== 'normalize') return tables;
  // One new line changes a file's hash, and would make every row of it differ.
  const withoutOrigin = (rows: Relation): Relation =>
    sql`SELECT * EXCLUDE (source_id, source_sha256, line_number) FROM ${rows}`;
  return tables.map((table) => ({ ...table, rows: withoutOrigin(table.rows) }));
}
