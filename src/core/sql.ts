import { exactJson } from './json.js';

/** DuckDB SQL in which every value is already quoted. */
export class Sql {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** A query. It gains parentheses when embedded, so it can stand wherever a table can. */
export type Relation = Sql;

export type SqlValue = Sql | string | number | bigint | boolean | null | readonly SqlValue[];

const QUERY_START = /^\s*(SELECT|WITH|FROM|VALUES)\b/;

function quoteText(text: string): string {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  // A NUL would end the statement early.
  return text.includes('\0') ? `(${quoted.replaceAll('\0', "' || chr(0) || '")})` : quoted;
}

function render(value: SqlValue): string {
  if (value instanceof Sql) return QUERY_START.test(value.text) ? `(${value.text}\n)` : value.text;
  if (value === null) return 'NULL';
  if (typeof value === 'string') return quoteText(value);
  if (typeof value === 'object') return `[${value.map(render).join(', ')}]`;
  if (typeof value === 'boolean') return String(value);
  if (typeof value === 'number' && !Number.isFinite(value)) throw new RangeError(`${value} has no SQL spelling`);
  // After a minus sign, a bare negative number would start a comment.
  return value < 0 ? `(${value})` : String(value);
}

/** Builds SQL, quoting each value. An array becomes a list. */
export function sql(pieces: TemplateStringsArray, ...values: SqlValue[]): Sql {
  let text = pieces[0] ?? '';
  for (let index = 0; index < values.length; index++) text += render(values[index] as SqlValue) + pieces[index + 1];
  return new Sql(text);
}

export const identifier = (name: string): Sql => new Sql(`"${name.replaceAll('"', '""')}"`);

export const joinSql = (values: readonly SqlValue[], separator = ', '): Sql =>
  new Sql(values.map(render).join(separator));

export function unionAll(relations: readonly Relation[]): Relation {
  const [first, second] = relations;
  // DuckDB binds every column again at each level of a query.
  return first && !second ? first : new Sql(`FROM (${joinSql(relations, ' UNION ALL ').text})`);
}

/** Column names with their DuckDB types. */
export type Schema = Readonly<Record<string, string>>;

export function emptyRelation(schema: Schema): Relation {
  const columns = Object.entries(schema).map(([name, type]) => sql`NULL::${new Sql(type)} AS ${identifier(name)}`);
  return sql`SELECT ${joinSql(columns)} LIMIT 0`;
}

/** The rows, with a column of nulls for each column of the schema that they lack. */
export const withAllColumns = (rows: Relation, schema: Schema): Relation =>
  sql`FROM (${rows} UNION ALL BY NAME ${emptyRelation(schema)})`;

/** A time in UTC microseconds, as a `TIMESTAMP`. */
export const timestamp = (micros: bigint): Sql => sql`make_timestamp(${micros}::BIGINT)`;

/** DuckDB casts a long list from text far more quickly than it parses one. */
export const integers = (values: readonly number[]): Sql => sql`(${JSON.stringify(values)}::INTEGER[])`;

/** Reads Parquet files that daybook named itself: a user's path could be taken for a glob. */
export const parquetFiles = (paths: readonly string[], { columnsDiffer = false } = {}): Sql =>
  sql`read_parquet(${paths.map(literalPath)}, hive_partitioning = false, union_by_name = ${columnsDiffer})`;

/** DuckDB reads every path as a glob, so a home folder named `a[1]` needs its brackets escaped. */
export const literalPath = (path: string): string => path.replace(/[*?[]/g, '[$&]');

/** Rows from memory as a relation. DuckDB reads JSON far more quickly than a long list of literals. */
export function relationOf(schema: Schema, rows: readonly object[]): Relation {
  return sql`SELECT unnest(from_json(${exactJson(rows)}, ${JSON.stringify([schema])}), recursive := true)`;
}
