import { truncate } from 'node:fs/promises';
import { identifier, joinSql, type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { distinctNames } from './names.js';
import { writeParquet } from './parquet.js';
import { appendFooter, footerOf } from './parquet-footer.js';

/** Writes a table for users. A name that DuckDB cannot write goes in as a token, and is put right in the footer. */
export async function writeNamedParquet(
  session: Session,
  rows: Relation,
  path: string,
  names?: readonly string[],
  maxGroupBytes?: number,
): Promise<number> {
  // Asking for the columns would plan the query a second time.
  if (!names) return writeParquet(session, rows, path, 'snappy', maxGroupBytes);
  const columns = await session.columns(rows);
  const tokens = new Map<string, string>();
  const selected = distinctNames(columns, names).map(({ name }, index) => {
    const standIn = columns[index]?.name ?? name;
    if (name === standIn) return identifier(name);
    const token = `\u0001daybook column ${index}\u0001`;
    tokens.set(token, name);
    return sql`${identifier(standIn)} AS ${identifier(token)}`;
  });
  const written = await writeParquet(
    session,
    sql`SELECT ${joinSql(selected)} FROM ${rows}`,
    path,
    'snappy',
    maxGroupBytes,
  );
  if (tokens.size > 0) await replaceInFooter(path, tokens);
  return written;
}

/** Thrift's compact encoding, as Latin-1: the length in groups of seven bits, then UTF-8. */
function thriftString(text: string): string {
  const bytes = Buffer.from(text);
  const length: number[] = [];
  let rest = bytes.length;
  for (; rest >= 0x80; rest >>>= 7) length.push((rest & 0x7f) | 0x80);
  return Buffer.concat([Buffer.from([...length, rest]), bytes]).toString('latin1');
}

/** Nothing points into a footer, so its strings may change their length. */
async function replaceInFooter(path: string, replacements: ReadonlyMap<string, string>): Promise<void> {
  const { start, bytes } = await footerOf(path);
  let footer = bytes.toString('latin1');
  for (const [token, name] of replacements) footer = footer.split(thriftString(token)).join(thriftString(name));
  await truncate(path, start);
  await appendFooter(path, Buffer.from(footer, 'latin1'));
}
