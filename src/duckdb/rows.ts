import { type Relation, type Schema, sql } from '../core/sql.js';

/** Rows from memory as a relation. DuckDB reads JSON far more quickly than a long list of literals. */
export function relationOf(schema: Schema, rows: readonly object[]): Relation {
  const json = JSON.stringify(rows, (_, value) => (typeof value === 'bigint' ? String(value) : value));
  return sql`SELECT unnest(from_json(${json}, ${JSON.stringify([schema])}), recursive := true)`;
}
