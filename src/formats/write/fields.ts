import type { Column, Session } from '../../tables/session.js';
import { identifier, joinSql, type Relation, type Sql, sql } from '../../tables/sql.js';
import { instantText } from './text.js';

/** DuckDB's many types, reduced to those that a workbook or SQLite tells apart. */
export type Kind = 'boolean' | 'integer' | 'decimal' | 'float' | 'date' | 'instant' | 'bytes' | 'text';

export interface Field extends Column {
  kind: Kind;
  /** The column under a name made from its position, which no user's name can clash with. */
  value: Sql;
  /** The value as `VARCHAR`, with nothing lost. */
  text: Sql;
}

const KINDS: [RegExp, Kind][] = [
  [/^BOOLEAN$/, 'boolean'],
  [/^U?(TINYINT|SMALLINT|INTEGER|BIGINT)$/, 'integer'],
  [/^(U?HUGEINT|DECIMAL\(\d+,\d+\))$/, 'decimal'],
  [/^(FLOAT|DOUBLE)$/, 'float'],
  [/^DATE$/, 'date'],
  [/^TIMESTAMP(_S|_MS| WITH TIME ZONE)?$/, 'instant'],
  [/^BLOB$/, 'bytes'],
];

function plainText({ name, type }: Column): Sql {
  const value = identifier(name);
  if (/\]$|^(STRUCT|MAP|UNION)/.test(type)) return sql`to_json(${value})::VARCHAR`;
  return /^TIMESTAMP(?!_NS)/.test(type) ? instantText(value) : sql`${value}::VARCHAR`;
}

function fieldOf({ name, type }: Column, position: number): Field {
  const kind = KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? 'text';
  const alias = `field_${position}`;
  return { name, type, kind, value: identifier(alias), text: plainText({ name: alias, type }) };
}

/** A relation's fields, and its rows with the columns named as the fields expect. */
export async function fieldsOf(session: Session, relation: Relation): Promise<{ fields: Field[]; rows: Relation }> {
  const fields = (await session.columns(relation)).map(fieldOf);
  return { fields, rows: sql`FROM ${relation} AS source(${joinSql(fields.map((field) => field.value))})` };
}

/** Such as `id`, `order_id`, `Order ID` and `orderId`; not `paid`. */
export const isId = ({ name }: Column): boolean => /(^|[^a-z])id$/i.test(name) || /[a-z]I[dD]$/.test(name);

export const scaleOf = ({ type }: Column): number => Number(/^DECIMAL\(\d+,(\d+)\)$/.exec(type)?.[1] ?? 0);
