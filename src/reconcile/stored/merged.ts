// Dozens of a daily run's queries read every export, and a shop adds a few small ones each day. Opening them all would
// soon take longer than the rest of the run.
import { groupedBy } from '../../core/groups.js';
import { writePart } from '../../files/write/parquet.js';
import type { StepContext } from '../../steps/step.js';
import type { Index } from '../../store/indexes.js';
import { DESTINATIONS } from '../rules/exports/entries.js';
import { isExport, type ParsedFile } from './deliveries.js';

/** How many files make one merge. A file is merged at most once at each of these sizes, which bounds the cache. */
const MERGED_FILES = [64, 8];
/** Reading more rows than this takes longer than opening their file. */
const SMALL_TABLE_ROWS = 5000;

/** Lets the run's later reads open a few merged files in place of its many small exports. */
export async function mergeSmallExports(context: StepContext, files: readonly ParsedFile[]): Promise<void> {
  // A download that is replaced every day would spoil each merge that it was in.
  const lasting = [...new Map(files.map((file) => [file.id, file])).values()].filter(
    (file) => isExport(file) && file.madeBy !== context.run.id,
  );
  for (const table of DESTINATIONS) {
    const small = lasting.filter(({ tables }) => (tables[table]?.rows ?? Infinity) <= SMALL_TABLE_ROWS);
    const merged: Index[] = [];
    // Some rules read only the exports of one kind.
    for (const alike of groupedBy(small, ({ facts }) => [facts.export?.report]).values()) {
      merged.push(...(await mergedFiles(context, alike, table)));
    }
    context.home.checkpoints.merged.use(table, merged);
  }
}

const recipeFor = (table: string): unknown => ['merged', table];
const idsOf = (files: ParsedFile[]): number[] => files.map(({ id }) => id);

async function mergedFiles(context: StepContext, files: ParsedFile[], table: string): Promise<Index[]> {
  if (files.length < Math.min(...MERGED_FILES)) return [];
  const merged = await context.home.indexes.find(recipeFor(table), idsOf(files));
  for (const size of MERGED_FILES) {
    const done = new Set(merged.flatMap(({ checkpoints }) => (checkpoints.length >= size ? checkpoints : [])));
    const waiting = files.filter(({ id }) => !done.has(id));
    for (let end = size; end <= waiting.length; end += size) {
      merged.push(await merge(context, waiting.slice(end - size, end), table));
    }
  }
  return merged;
}

function merge({ home, signal }: StepContext, files: ParsedFile[], table: string): Promise<Index> {
  return home.tables.withSession(async (session) => {
    const path = session.scratchFile('parquet');
    await writePart(session, await home.checkpoints.read(files, table), path, 'snappy');
    return home.indexes.add(recipeFor(table), idsOf(files), path);
  }, signal);
}
