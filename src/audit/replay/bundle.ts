import { join } from 'node:path';
import { messageOf } from '../../core/errors.js';
import { identifier, joinSql, literalPath, type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { compareTables, type NamedRows, type TableDifference, unchanged } from '../../files/compare.js';
import { type Output, writeOutput } from '../../files/write/output.js';
import { inertAfterSplits } from '../../files/write/text.js';
import { hashFile } from '../../store/files.js';
import { withTemporaryFolder } from '../../store/workspaces.js';
import { resultEntry } from '../bundle/layout.js';
import { type OpenBundle, openBundle } from '../bundle/read.js';
import { badBundle } from '../bundle/unzip.js';
import { placeSeal, placeSealInHome } from './given-seal.js';
import type { Narrowing } from './newer-rules.js';
import { type Original, type Replay, type ReplayOptions, replayIn } from './replay.js';

export function replayBundle(file: string, limit: number, options: ReplayOptions): Promise<Replay> {
  return withTemporaryFolder(async (folder) => {
    const bundle = await openBundle(file, folder, options);
    const original: Original = {
      basis: bundle.run,
      seal: bundle.entry.seal,
      rebuilt: false,
      alterations: bundle.alterations,
      evidenceFolder: bundle.hasAllEvidence ? bundle.evidenceFolder : undefined,
      async placeSeal(seal) {
        const given = placeSeal(seal, bundle.entry, await bundle.laterEntries());
        return given.is === 'unconnected' ? placeSealInHome(seal, bundle.entry, options.home) : given;
      },
      compare: (session, { output }, narrowing) => compareAsCsv(session, { file, bundle, narrowing }, output, limit),
    };
    return replayIn(join(folder, 'home'), original, options);
  });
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
  { file, bundle, narrowing }: { file: string; bundle: OpenBundle; narrowing: Narrowing },
  { tables }: Output,
  limit: number,
): Promise<TableDifference[]> {
  const folder = session.scratchFile('results');
  await writeOutput(session, { tables, attachments: [] }, folder, { format: 'csv' });

  const differences: TableDifference[] = [];
  const bundled = [...bundle.entries.keys()].flatMap((name) => /^results\/(.+)\.csv$/.exec(name)?.[1] ?? []);
  for (const name of new Set([...tables.map((table) => table.name), ...bundled])) {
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
        file,
        `${resultEntry(name)} was changed, and is no longer CSV (${messageOf(error).split('\n')[0]})`,
      );
    }
  }
  return differences;
}

async function counted(session: Session, name: string, rows: Relation): Promise<NamedRows> {
  const { count } = await session.one<{ count: bigint }>(sql`SELECT count(*) AS count FROM ${rows}`);
  return { name, rows, count: Number(count) };
}
