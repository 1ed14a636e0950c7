import { Sql, sql } from '../../../core/sql.js';
import type { Table, TableColumn } from '../model.js';

/** Each kind of value has a bit, so a column whose values are of one kind has just that bit. */
const BITS = { VARCHAR: 1, BIGINT: 2, DOUBLE: 4, BOOLEAN: 8 };
const OTHER_KIND = 16;
const LONGEST_SAFE_INTEGER = 18;

const digitsOf = (number: Sql): Sql => sql`trim(regexp_replace(${number}, '[eE].*|[^0-9]', '', 'g'), '0')`;

/** Whether a double would change the number that this text spells. */
const isBeyondDouble = (text: Sql): Sql => sql`
  CASE WHEN strlen(${text}) > 16 OR contains(${text}, 'e')
  THEN ${digitsOf(text)} IS DISTINCT FROM ${digitsOf(sql`try_cast(${text} AS DOUBLE)::VARCHAR`)} ELSE false END`;

// DuckDB calls an integer beyond 64 bits a double.
const bitOf = (type: Sql, text: Sql): Sql => sql`
  CASE WHEN ${type} = 'VARCHAR' THEN ${BITS.VARCHAR}
    WHEN ${type} IS NULL OR ${type} = 'NULL' THEN 0
    WHEN ${type} = 'UBIGINT' OR ${type} = 'BIGINT'
      THEN if(strlen(${text}) > ${LONGEST_SAFE_INTEGER} AND try_cast(${text} AS BIGINT) IS NULL, ${OTHER_KIND}, ${BITS.BIGINT})
    WHEN ${type} = 'DOUBLE' THEN if(NOT contains(${text}, '.') OR ${isBeyondDouble(text)}, ${OTHER_KIND}, ${BITS.DOUBLE})
    WHEN ${type} = 'BOOLEAN' THEN ${BITS.BOOLEAN}
    ELSE ${OTHER_KIND} END`;

/**
 * The columns as they should pass through to an output. A JSONL column whose values are all strings, all 64-bit
 * integers, all fractions or all booleans takes that type, and any other stays `JSON`. That takes one scan.
 */
export async function nativeColumns({ format, columns, rows, session }: Table): Promise<readonly TableColumn[]> {
  if (format !== 'jsonl' || columns.length === 0) return columns;
  // As rows of a long table, the cells need one expression to be planned, however many columns there are.
  const cells = sql`
    SELECT unnest(json_types) AS type, unnest(json_texts) AS text, unnest(${[...columns.keys()]}) AS position FROM ${rows}`;
  const kinds = await session.all<{ bits: number }>(sql`
    SELECT bit_or(${bitOf(sql`type`, sql`text`)})::INTEGER AS bits FROM ${cells} GROUP BY position ORDER BY position`);
  return columns.map((column, position) => {
    const bits = kinds[position]?.bits || BITS.VARCHAR;
    const [type] = Object.entries(BITS).find(([, bit]) => bit === bits) ?? [];
    return type ? { ...column, type, value: sql`${column.text}::${new Sql(type)}` } : column;
  });
}
