import type { Relation } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { distinctNames } from './names.js';
import { withTimesAsText } from './text.js';

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;
const INTEGER_KEY = '\0integer';

/** `JSON.parse`, with each integer as a `bigint`. Node 20's reviver is not given a number's source text. */
function parseExactly(json: string): unknown {
  const wrap = (token: string): string => (/^-?\d+$/.test(token) ? JSON.stringify({ [INTEGER_KEY]: token }) : token);
  const unwrap = (_key: string, value: { [INTEGER_KEY]?: string } | null): unknown =>
    value?.[INTEGER_KEY] === undefined ? value : BigInt(value[INTEGER_KEY]);
  return JSON.parse(json.replace(JSON_TOKEN, wrap), unwrap);
}

/** A table's rows for JavaScript, in batches. Dates, times and decimals are text, and 64-bit integers are `bigint`. */
export async function* objectBatches<Row>(
  session: Session,
  rows: Relation,
  names?: readonly string[],
): AsyncGenerator<Row[]> {
  const columns = (await session.columns(rows)).map((column) => ({ ...column, standIn: column.name }));
  const named = distinctNames(columns, names);
  const objectOf = (row: Record<string, unknown>): Row => {
    const members = named.map(({ name, standIn, type }) => {
      const value = row[standIn];
      return [name, type === 'JSON' && typeof value === 'string' ? parseExactly(value) : value];
    });
    return Object.fromEntries(members);
  };
  for await (const batch of session.batches<Record<string, unknown>>(await withTimesAsText(session, rows))) {
    yield batch.map(objectOf);
  }
}
