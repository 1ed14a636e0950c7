import { join } from 'node:path';
import { messageOf } from '../../core/errors.js';
import { identifier, joinSql, literalPath, type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { compareTables, type NamedRows, type TableDifference, unchanged } from '../../files/compare.js';
import { type OutputTable, writeOutput } from '../../files/write/output.js';
import { inertAfterSplits } from '../../files/write/text.js';
import { jobOf } from '../../jobs/index.js';
import { changedRules } from '../../runs/recompute.js';
import { hashFile } from '../../store/files.js';
import type { Run } from '../../store/runs.js';
import { withTemporaryFolder } from '../../store/workspaces.js';
import { resultEntry } from '../bundle/layout.js';
import { type OpenBundle, readBundle } from '../bundle/read.js';
import { makeReadOnly, restoreHistory, restoreLog, restoreRun } from '../bundle/restore.js';
import { badBundle } from '../bundle/unzip.js';
import type { BundledClose } from './close.js';
import { placeSeal, placeSealInHome } from './given-seal.js';
import type { Narrowing } from './newer-rules.js';
import { type Original, type Replay, type ReplayOptions, replayIn } from './replay.js';

export function replayBundle(file: string, limit: number, options: ReplayOptions): Promise<Replay> {
  return withTemporaryFolder(async (folder) => replayUnpacked(await readBundle(file, folder, options), limit, options));
}

/** If all is well, the bundle's `homeFolder` is afterwards a read-only home that has its run, its chain and its decisions. */
export async function replayUnpacked(bundle: OpenBundle, limit: number, options: ReplayOptions): Promise<Replay> {
  const { alterations, homeFolder } = bundle;
  const closing = bundle.close && (await import('./close.js'));
  // The close needs only such a run's list of files. Today's results must not be left standing under its seal.
  const outdated: string[] = [];
  let close: BundledClose | null = null;
  const original: Original = {
    basis: bundle.run,
    seal: bundle.entry.seal,
    rebuilt: false,
    alterations,
    evidenceFolder: bundle.hasAllEvidence ? join(homeFolder, 'evidence') : undefined,
    async placeSeal(seal) {
      const given = placeSeal(seal, bundle.entry, bundle.chain);
      return given.is === 'unconnected' ? placeSealInHome(seal, bundle.entry, options.home) : given;
    },
    async restore(home) {
      const runs = [...(bundle.close?.earlier ? [bundle.close.earlier] : []), bundle];
      const checks = [
        async () => restoreLog(home, bundle),
        ...runs.map((run) => () => restoreHistory(home, bundle, run)),
        async () => closing?.restorePostings(home, bundle) ?? [],
      ];
      for (const check of checks) {
        if (alterations.length === 0) alterations.push(...(await check()));
      }
      // The evidence can still be replayed when the history cannot be trusted.
      if (alterations.length > 0) return undefined;

      let last: Run | undefined;
      for (const carried of runs) {
        const { run, contradictions } = await restoreRun(home, carried, options.signal);
        alterations.push(...contradictions);
        if (carried !== bundle && changedRules(carried.run.rules, run.rules).length > 0) outdated.push(run.id);
        last = run;
      }
      const current = home.runs.completedIds().filter((id) => !outdated.includes(id));
      makeReadOnly(home, bundle, current);
      return last;
    },
    async compare(session, { home, run, output }, narrowing) {
      const { history } = await jobOf(run).audit();
      const hasHistory = bundle.history !== undefined && run.id === bundle.run.id;
      const tables = [...output.tables, ...((hasHistory && (await history?.tables(home, session, run))) || [])];
      // Without the run's history, nothing can be said about the tables that follow from it.
      const passedOver = bundle.history && !hasHistory ? (history?.tableNames ?? []) : [];
      const differences = await compareAsCsv(session, { bundle, narrowing, passedOver }, tables, limit);

      const sealed = hasHistory && closing?.closeIn(home, bundle);
      if (!closing || !sealed) return differences;
      const again = await closing.replayClose(home, session, { bundle, close: sealed, limit });
      alterations.push(...again.alterations);
      close = closing.describeClose(home, bundle, sealed);
      for (const id of outdated) home.runs.remove(id);
      return [...differences, ...again.tables];
    },
  };
  return { ...(await replayIn(homeFolder, original, options)), close };
}

const csvRows = (path: string): Relation => sql`
  FROM read_csv(
    ${literalPath(path)}, header = true, all_varchar = true, allow_quoted_nulls = false, skip = 0, comment = '',
    delim = ',', quote = '"', escape = '"', compression = 'none', hive_partitioning = false
  )`;

/** A bundle of 0.1.0 has no apostrophe after a semicolon or a tab, which is no difference in its results. */
async function bundledRows(session: Session, path: string): Promise<Relation> {
  const columns = (await session.columns(csvRows(path))).map(({ name }) => identifier(name));
  const cells = columns.map((column) => sql`${inertAfterSplits(column)} AS ${column}`);
  return sql`SELECT ${joinSql(cells)} FROM ${csvRows(path)}`;
}

/** A bundle's results are the CSV files that a person opens, so the replay's are written the same way. */
async function compareAsCsv(
  session: Session,
  { bundle, narrowing, passedOver }: { bundle: OpenBundle; narrowing: Narrowing; passedOver: readonly string[] },
  tables: OutputTable[],
  limit: number,
): Promise<TableDifference[]> {
  const folder = session.scratchFile('results');
  await writeOutput(session, { tables, attachments: [] }, folder, { format: 'csv' });

  const differences: TableDifference[] = [];
  const bundled = [...bundle.entries.keys()].flatMap((name) => /^results\/(.+)\.csv$/.exec(name)?.[1] ?? []);
  for (const name of new Set([
    ...tables.map((table) => table.name),
    ...bundled.filter((name) => !passedOver.includes(name)),
  ])) {
    const stored = bundle.entries.get(resultEntry(name));
    const count = tables.find((table) => table.name === name)?.count;
    const path = join(folder, `${name}.csv`);
    if (count !== undefined && stored?.sha256 === (await hashFile(path))) {
      differences.push(unchanged(name, count));
      continue;
    }
    try {
      const before = stored ? [await counted(session, name, await bundledRows(session, stored.path))] : [];
      const replayed = count === undefined ? undefined : { name, count, rows: csvRows(path) };
      const after = replayed && (await narrowing.toStored(session, replayed, before[0]));
      differences.push(...(await compareTables(session, before, after ? [after] : [], limit)));
    } catch (error) {
      session.signal.throwIfAborted();
      throw badBundle(
        bundle.file,
        `${resultEntry(name)} was changed, and is no longer CSV (${messageOf(error).split('\n')[0]})`,
      );
    }
  }
  return differences;
}

async function counted(session: Session, name: string, rows: Relation): Promise<NamedRows> {
  const count = await session.count(rows);
  return { name, rows, count };
}
