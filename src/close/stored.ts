// A close keeps its postings as one Parquet file among the store's parts, and seals that file's hash.
import { POSTING } from '../books/postings.js';
import { InputError } from '../core/errors.js';
import { emptyRelation, parquetFiles, type Relation, sql } from '../core/sql.js';
import type { Session } from '../duckdb/session.js';
import { writeParquet } from '../files/write/parquet.js';
import type { Close } from '../store/closes.js';
import type { Home } from '../store/home.js';

/** Gives the file's hash. */
export async function storePostings(home: Home, session: Session, postings: Relation): Promise<string> {
  const path = session.scratchFile('parquet');
  await writeParquet(session, sql`FROM ${postings} ORDER BY ALL NULLS FIRST`, path, 'zstd');
  return home.parts.put(path);
}

export async function postingsOf(home: Home, closes: readonly Close[]): Promise<Relation> {
  if (closes.length === 0) return emptyRelation(POSTING);
  for (const { subject, details } of closes) {
    if (await home.parts.unpack(details.postings)) continue;
    const remedy = 'Run "daybook verify" to see what else is, and restore the home folder from a backup.';
    throw new InputError({ code: 'damaged', problem: `the postings of the close of ${subject} are damaged`, remedy });
  }
  return sql`FROM ${parquetFiles(closes.map(({ details }) => home.parts.pathOf(details.postings)))}`;
}
