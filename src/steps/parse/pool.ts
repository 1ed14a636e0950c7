import { invariant } from '../../core/errors.js';
import { parquetFiles, type Relation, Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { MEMBER } from '../../files/read/model.js';
import { writePart } from '../../files/write/parquet.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { ManifestFile } from '../../store/manifests.js';
import { nowMicros } from '../../store/store.js';
import type { StepContext } from '../step.js';
import { storeAll } from './many-steps.js';
import { rowsByMember } from './parsed-rows.js';
import type { FileParser, PoolMember } from './parser.js';

/** Files whose queries differ only in the path that they scan. */
export type Pool<Facts> = (PoolMember<Facts> & { file: ManifestFile; path: string })[];

/** A member's query, with its scan of one file replaced by a scan of these. */
export function overFiles({ table: { scan }, rows }: PoolMember<unknown>, paths: readonly string[]): Relation {
  invariant(scan, 'only a scanned file is pooled');
  return new Sql(rows.text.replaceAll(scan.of([scan.path]).text, () => scan.of(paths).text));
}

/** Stores one part for each table, and a checkpoint for each member that needs no closer look. */
export async function parsePool<Facts>(
  context: StepContext,
  session: Session,
  pool: Pool<Facts>,
  parser: FileParser<Facts>,
): Promise<Map<ManifestFile, Checkpoint<Facts>>> {
  const startedAt = nowMicros();
  const [first] = pool;
  invariant(first, 'a pool has a member');
  const paths = pool.map(({ path }) => path);
  // A failure does not say which file is to blame, so each is then parsed alone.
  const scanned = await session.materialize(overFiles(first, paths)).catch(() => undefined);
  if (!scanned) return new Map();

  const rows = await settledRows(session, scanned, pool.length);
  const tables = await storeTables(context, session, first.tablesOf(rows));
  const rowsOf = rowsByMember(session, rows);
  const finished = [];
  for (const [index, { file, factsOf }] of pool.entries()) {
    const own = tables.get(index);
    const facts = own && (await factsOf(rowsOf(index)).catch(() => undefined));
    if (facts) finished.push({ ...parser.stepOf(file), file, tables: own, facts });
  }
  const checkpoints = storeAll<Facts>(context, finished, startedAt);
  return new Map(finished.map(({ file }, index) => [file, checkpoints[index] as Checkpoint<Facts>]));
}

/** The rows of the members that have no flagged cell, each with its `member` and its own record number. */
async function settledRows(session: Session, scanned: Relation, members: number): Promise<Relation> {
  const settled = await session.all<{ member: number; first: bigint }>(sql`
    SELECT ${MEMBER} AS member, min(record_number) AS first FROM ${scanned}
    GROUP BY member HAVING bit_or(flagged_fields) = 0`);
  const firsts = Array<bigint | null>(members).fill(null);
  for (const { member, first } of settled) firsts[member] = first;
  return session.materialize(sql`
    FROM (
      SELECT * REPLACE (record_number - (${firsts}::BIGINT[])[${MEMBER} + 1] + 1 AS record_number), ${MEMBER} AS member
      FROM ${scanned}
    )
    WHERE record_number IS NOT NULL`);
}

/** Gives each member the tables in which it has rows. */
async function storeTables(
  { home }: StepContext,
  session: Session,
  tables: Record<string, Relation>,
): Promise<Map<number, Checkpoint['tables']>> {
  const stored = new Map<number, Checkpoint['tables']>();
  for (const [table, pooled] of Object.entries(tables)) {
    const path = session.scratchFile('parquet');
    if ((await writePart(session, pooled, path, 'uncompressed')) === 0) continue;
    const counts = await session.all<{ member: number; rows: number }>(
      sql`SELECT member, count(*)::INTEGER AS rows FROM ${parquetFiles([path])} GROUP BY member`,
    );
    const sha256 = await home.parts.put(path);
    for (const { member, rows } of counts)
      stored.set(member, { ...stored.get(member), [table]: { sha256, rows, member } });
  }
  return stored;
}
