import type { DuckDBConnection } from '@duckdb/node-api';
import { InputError } from '../../core/errors.js';

// Others read files, run text as SQL or switch logging on, and a SELECT can call them all.
const TABLE_FUNCTIONS = ['range', 'generate_series', 'unnest', 'json_each', 'json_tree'];

interface Parsed {
  error: boolean;
  error_type?: string;
  error_message?: string;
  statements?: unknown[];
}

export const badQuery = (problem: string, remedy: string): InputError =>
  new InputError({ code: 'bad_query', problem, remedy });

/** Passes only one SELECT, as DuckDB's own parser sees it. Nothing of the text is run to find out. */
export async function assertReadOnly(connection: DuckDBConnection, query: string): Promise<void> {
  const reader = await connection.runAndReadAll('SELECT json_serialize_sql($1::VARCHAR)', [query]);
  const called: string[] = [];
  const parsed: Parsed = JSON.parse(String(reader.getRows()[0]?.[0]), (_key, node) => {
    if (node?.type === 'TABLE_FUNCTION') called.push(String(node.function?.function_name).toLowerCase());
    return node;
  });
  if (parsed.error_type === 'parser') throw badQuery(String(parsed.error_message), 'Correct the query.');
  if (parsed.error || parsed.statements?.length !== 1) {
    throw badQuery('only a single SELECT can be run', 'Results are read-only. "SHOW TABLES" lists them.');
  }
  const refused = called.find((name) => !TABLE_FUNCTIONS.includes(name));
  if (refused === undefined) return;
  const remedy = `A query reads the run's own tables, and ${TABLE_FUNCTIONS.join(', ')}.`;
  throw badQuery(`the table function ${refused} is not allowed`, remedy);
}
