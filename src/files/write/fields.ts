import type { DuckDBType } from '@duckdb/node-api';
import { identifier, joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import type { Column, Session } from '../../duckdb/session.js';
import { plainText, typedColumns, typeName } from './text-values.js';

/** DuckDB's many types, reduced to those that a workbook or SQLite tells apart. */
type Kind = 'boolean' | 'integer' | 'decimal' | 'float' | 'date' | 'instant' | 'bytes' | 'text';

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

function fieldOf({ name, type }: { name: string; type: DuckDBType }, position: number): Field {
  const kind = KINDS.find(([pattern]) => pattern.test(typeName(type)))?.[1] ?? 'text';
  const value = identifier(`field_${position}`);
  return { name, type: typeName(type), kind, value, text: plainText({ value, type }) };
}

/** A relation's fields, and its rows with the columns named as the fields expect. */
export async function fieldsOf(session: Session, relation: Relation): Promise<{ fields: Field[]; rows: Relation }> {
  const fields = (await typedColumns(session, relation)).map(fieldOf);
  return { fields, rows: sql`FROM ${relation} AS source(${joinSql(fields.map((field) => field.value))})` };
}

/** Such as `id`, `order_id`, `Order ID` and `orderId`; not `paid`. */
export const isId = ({ name }: Column): boolean => /(^|[^a-z])id$/i.test(name) || /[a-z]I[dD]$/.test(name);

export const scaleOf = ({ type }: Column): number => Number(/^DECIMAL\(\d+,(\d+)\)$/.exec(type)?.[1] ?? 0);
