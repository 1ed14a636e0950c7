import type { DuckDBType } from '@duckdb/node-api';
import { identifier, joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';

export interface TypedValue {
  value: Sql;
  type: DuckDBType;
}

export async function typedColumns(session: Session, rows: Relation): Promise<(TypedValue & { name: string })[]> {
  const result = await session.withConnection((connection) => connection.run(sql`FROM ${rows} LIMIT 0`.text));
  return result.columnNames().map((name, index) => ({ name, value: identifier(name), type: result.columnType(index) }));
}

export const typeName = (type: DuckDBType): string => type.alias ?? String(type);

export const isNumeric = (type: DuckDBType): boolean =>
  /^(U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|FLOAT|DOUBLE|DECIMAL\(\d+,\d+\))$/.test(typeName(type));

const isNested = (type: DuckDBType): boolean => 'valueType' in type || 'entryTypes' in type;

/** ISO 8601 in UTC, with a six-digit fraction unless it is zero. */
const instantText = (time: Sql): Sql => sql`
  CASE WHEN epoch_us(${time}) % 1000000 = 0 THEN strftime(${time}, '%Y-%m-%dT%H:%M:%SZ')
  ELSE strftime(${time}, '%Y-%m-%dT%H:%M:%S.%fZ') END`;

// DuckDB 2.0 garbles whatever follows `%n` in a format.
const nanosecondText = (time: Sql): Sql => sql`
  CASE WHEN epoch_ns(${time}) % 1000 = 0 THEN ${instantText(sql`${time}::TIMESTAMP`)}
  ELSE strftime(${time}, '%Y-%m-%dT%H:%M:%S.%n') || 'Z' END`;

/** Any value as text, with nothing lost. Bytes are Base64, and a nested value is JSON. */
export function plainText({ value, type }: TypedValue): Sql {
  const name = typeName(type);
  if (isNested(type)) return sql`CASE WHEN ${value} IS NOT NULL THEN ${nestedJson({ value, type })} END`;
  if (name === 'JSON') {
    return sql`CASE WHEN prefix(${value}, '"') THEN json_extract_string(${value}, '$') ELSE ${value}::VARCHAR END`;
  }
  if (name === 'BLOB') return sql`to_base64(${value})`;
  if (/^TIMESTAMP.*_NS$/.test(name)) return nanosecondText(sql`${value}::TIMESTAMP_NS`);
  if (name.startsWith('TIMESTAMP')) return instantText(sql`${value}::TIMESTAMP`);
  // DuckDB writes `.5` for a decimal that has no room for a whole part.
  if (/^DECIMAL\((\d+),\1\)$/.test(name)) return sql`replace(${value}::VARCHAR, '.', '0.')`;
  return sql`${value}::VARCHAR`;
}

/** In JSON a line break can only be indentation, which a Parquet column of that type may have. */
const onOneLine = (json: Sql): Sql => sql`replace(replace(${json}, ${'\n'}, ''), ${'\r'}, '')`;

/** Any value as JSON text. DuckDB's own `to_json` sends decimals through doubles, and writes a bare `NaN`. */
export function jsonText(typed: TypedValue): Sql {
  const { value, type } = typed;
  const name = typeName(type);
  const text = name === 'JSON' ? onOneLine(sql`${value}::VARCHAR`) : plainText(typed);
  const quoted = sql`to_json(${text})::VARCHAR`;
  if (name === 'FLOAT' || name === 'DOUBLE') {
    return sql`coalesce(CASE WHEN isfinite(${value}) THEN ${text} ELSE ${quoted} END, 'null')`;
  }
  const isBare = isNested(type) || isNumeric(type) || name === 'BOOLEAN' || name === 'JSON';
  return sql`coalesce(${isBare ? text : quoted}, 'null')`;
}

export function jsonObject(members: readonly (TypedValue & { name: string })[]): Sql {
  const pieces = members.flatMap((member, index) => [
    `${index === 0 ? '' : ','}${JSON.stringify(member.name)}:`,
    jsonText(member),
  ]);
  return sql`concat(${joinSql(['{', ...pieces, '}'])})`;
}

function nestedJson({ value, type }: TypedValue): Sql {
  const item = sql`item`;
  const each = (list: Sql, json: Sql): Sql => sql`array_to_string(list_transform(${list}, lambda item: ${json}), ',')`;
  if ('entryTypes' in type) {
    const members = type.entryTypes.map((entryType, index) => ({
      name: type.entryNames[index] ?? '',
      value: sql`struct_extract_at(${value}, ${index + 1})`,
      type: entryType,
    }));
    return jsonObject(members);
  }
  if ('keyType' in type) {
    const key = sql`to_json(${plainText({ value: sql`${item}['key']`, type: type.keyType })})`;
    const entry = sql`concat(${key}, ':', ${jsonText({ value: sql`${item}['value']`, type: type.valueType })})`;
    return sql`concat('{', ${each(sql`map_entries(${value})`, entry)}, '}')`;
  }
  const itemType = 'valueType' in type ? type.valueType : type;
  return sql`concat('[', ${each(value, jsonText({ value: item, type: itemType }))}, ']')`;
}
