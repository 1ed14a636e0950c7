import { sql } from '../../../core/sql.js';
import type { Table } from '../model.js';
import { jsonPointer } from './lines.js';

/** A fraction of 16 digits or more, which a double may not hold, has at least eight on one side of its point. */
const LONG_FRACTION = '[0-9]{8}\\.[0-9]|\\.[0-9]{8}';
/** All that precedes the next number outside a string, and that number. */
const UP_TO_A_NUMBER = '((?:"(?:[^"\\\\]|\\\\.)*"|[^"0-9-])*)(-?[0-9][0-9.eE+-]*)';
const MARK = 'daybook-number-5f1c9a7e:';

/**
 * DuckDB reads a JSON fraction as a double, so 12345678901234567.89 would lose its cents. In a record that may have
 * such a number, this hides each number in a string while the values are extracted.
 */
export function withExactNumbers(table: Table): Table {
  if (table.format !== 'jsonl' || table.columns.length === 0) return table;
  const pointers = table.columns.map(({ name }) => jsonPointer(['0', name]));
  // The closing 0 is the last match, so no search ever starts inside a string.
  const hidden = sql`regexp_replace('[' || record || ',0]', ${UP_TO_A_NUMBER}, ${`\\1"${MARK}\\2"`}, 'g')`;
  const values = sql`
    list_transform(json_extract(${hidden}, ${pointers}::VARCHAR[]),
      lambda value: regexp_replace(value, ${`"${MARK}([^"]*)"`}, '\\1', 'g')::JSON)`;
  const texts = sql`
    list_transform(json_texts, lambda text, at_column: if(json_types[at_column] = 'DOUBLE', exact[at_column]::VARCHAR, text))`;
  const rows = sql`
    SELECT * EXCLUDE (exact) REPLACE (
      coalesce(exact, json_values) AS json_values, CASE WHEN exact IS NULL THEN json_texts ELSE ${texts} END AS json_texts)
    FROM (SELECT *, CASE WHEN regexp_matches(record, ${LONG_FRACTION}) THEN ${values} END AS exact FROM ${table.rows})`;
  return { ...table, rows };
}
