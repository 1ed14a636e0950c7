import type { Words } from '../../../core/phrases.js';
import { joinSql, type Sql, sql } from '../../../core/sql.js';

/**
 * One way of writing a value. DuckDB's casts round and guess, so only text that `fits` may reach one.
 * A column is read with just the spellings that its cells show, which keeps a clean file's query small and quick.
 */
export interface Spelling {
  fits: Sql;
  value: Sql;
  /** The value is a time on some wall clock. */
  lacksZone?: boolean;
}

/** Something that a column's cells leave open, and that the user must settle. */
export interface Question {
  code: string;
  /** The cell that raises it. */
  example: string;
  problem: string;
  remedy: Words;
}

/** What a column's cells show: how to read them, or that the user must say. */
export type Inference = { spellings: Spelling[] } | { question: Question };

/** No file that people make comes near it, and it bounds the query. */
const MAX_SPELLINGS = 100;

export const matches = (text: Sql, pattern: string): Sql => sql`regexp_full_match(${text}, ${pattern})`;

/** The value by the first spelling that fits. */
export function readAs(spellings: readonly Spelling[]): Sql {
  const branches = spellings.map(({ fits, value }) => sql`WHEN ${fits} THEN ${value}`);
  const distinct = [...new Map(branches.map((branch) => [branch.text, branch])).values()];
  return distinct.length === 0 ? sql`NULL` : sql`CASE ${joinSql(distinct.slice(0, MAX_SPELLINGS), ' ')} END`;
}

/** The first example that proves each of two conventions. */
export function proofs<Convention extends string>(
  examples: readonly string[],
  proves: (example: string) => Convention | undefined,
): Map<Convention, string> {
  const found = new Map<Convention, string>();
  for (const example of examples) {
    const convention = proves(example);
    if (convention && !found.has(convention)) found.set(convention, example);
  }
  return found;
}

export const soleKey = <Key>(found: Map<Key, unknown>): Key | undefined =>
  found.size === 1 ? found.keys().next().value : undefined;
