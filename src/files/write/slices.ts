import { createReadStream, createWriteStream } from 'node:fs';
import { rm, stat, truncate } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import pLimit from 'p-limit';
import { type Relation, sql } from '../../core/sql.js';
import { together } from '../../core/together.js';
import type { Session } from '../../duckdb/session.js';
import type { Format } from './format.js';
import { appendFooter, Footer, MAGIC_BYTES } from './parquet-footer.js';
import { assertAllWritten, type OutputTable } from './table.js';

// Each slice of a table is written to a file of its own, and the files are joined. The bytes depend on the slices alone,
// and not on the number of threads. Writing Parquet whole would spare joining its footers, but a first run on 1M orders
// then needs a fifth more memory.

// Node lends four threads to DuckDB's calls and to the file system together.
const MAX_AT_ONCE = 4;
/** DuckDB's row group, which is the least that it gives a thread. */
const ROWS_FOR_ONE_THREAD = 122_880;
const COPY_BYTES = 1024 * 1024;
/** Their footers hold what `Footer` cannot join: the bounds of the whole file, and numbers of one byte. */
const UNJOINABLE_TYPES = /GEOMETRY|VARIANT/;

export interface SlicedFile {
  table: OutputTable;
  path: string;
  format: Format;
  /** Writes rows as a whole file, and gives their number. */
  write(session: Session, rows: Relation, path: string): Promise<number>;
}

type Write = (rows: Relation, path: string) => Promise<number>;

/**
 * One large slice at a time, since its sort takes every core and much of the memory. A short table can use only one
 * core, so the short ones are written meanwhile.
 */
export async function writeSorted(session: Session, files: readonly SlicedFile[]): Promise<void> {
  const long = files.filter(({ table }) => table.count > ROWS_FOR_ONE_THREAD);
  const short = files.filter((file) => !long.includes(file));
  const queues = long.length > 0 ? [long, short] : short.map((file) => [file]);
  await together(queues.map((queue) => writeInTurn(session, queue)));
}

async function writeInTurn(session: Session, files: readonly SlicedFile[]): Promise<void> {
  const limit = pLimit(1);
  for (const file of files) {
    const write: Write = (rows, path) => limit(() => file.write(session, rows, path));
    await writeFile(file, file.table.slices ?? [file.table.rows], write);
  }
}

/** A thread to a slice: keeping rows in order on many would double DuckDB's work, and hold hundreds of megabytes back. */
export async function writeStreamed(session: Session, files: readonly SlicedFile[]): Promise<void> {
  if (files.length === 0) return;
  const { threads } = await session.one<{ threads: bigint }>(sql`SELECT current_setting('threads') AS threads`);
  const limit = pLimit(Math.min(Number(threads), MAX_AT_ONCE));
  const writing = files.map(async (file) => {
    const write: Write = (rows, path) => limit(() => session.alongside((own) => file.write(own, rows, path)));
    await writeFile(file, await session.alongside((own) => slicesOf(own, file)), write);
  });
  await together(writing);
}

async function slicesOf(session: Session, { table, format }: SlicedFile): Promise<readonly Relation[]> {
  const { rows, slices = [rows] } = table;
  const [first, second] = slices;
  if (format !== 'parquet' || !first || !second) return slices;
  const columns = await session.columns(first);
  return columns.some(({ type }) => UNJOINABLE_TYPES.test(type)) ? [rows] : slices;
}

async function writeFile(
  { table, path, format }: SlicedFile,
  slices: readonly Relation[],
  write: Write,
): Promise<void> {
  const pathOf = (index: number): string => (index === 0 ? path : `${path}.${index}`);
  const [first, second] = slices;
  const headerBytes = format === 'csv' && first && second ? await sizeWithoutRows(first, path, write) : 0;
  const counts = slices.map((rows, index) => write(rows, pathOf(index)));
  const settled = Promise.allSettled(counts);

  async function* laterFiles(): AsyncGenerator<string> {
    for (let index = 1; index < slices.length; index++) {
      await counts[index];
      yield pathOf(index);
      await rm(pathOf(index));
    }
  }
  try {
    await counts[0];
    if (format === 'parquet' && second) await appendParquet(path, laterFiles());
    else for await (const file of laterFiles()) await appendBytes(path, file, { start: headerBytes });
    const written = (await Promise.all(counts)).reduce((sum, rows) => sum + rows, 0);
    assertAllWritten(table, written);
  } finally {
    await settled;
  }
}

async function sizeWithoutRows(rows: Relation, path: string, write: Write): Promise<number> {
  const empty = `${path}.empty`;
  await write(sql`FROM ${rows} LIMIT 0`, empty);
  const { size } = await stat(empty);
  await rm(empty);
  return size;
}

/** `end` is the last byte to copy. */
const appendBytes = (path: string, from: string, range: { start: number; end?: number }): Promise<void> =>
  pipeline(createReadStream(from, { ...range, highWaterMark: COPY_BYTES }), createWriteStream(path, { flags: 'a' }));

async function appendParquet(path: string, files: AsyncIterable<string>): Promise<void> {
  const footer = await Footer.read(path);
  await truncate(path, footer.start);
  for await (const file of files) {
    const next = await Footer.read(file);
    if (next.start > MAGIC_BYTES) await appendBytes(path, file, { start: MAGIC_BYTES, end: next.start - 1 });
    footer.append(next);
  }
  await appendFooter(path, footer.toBytes());
}
