import { rm } from 'node:fs/promises';
import Sqlite from 'better-sqlite3';
import { identifier, joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { wholeLines } from '../read/bytes.js';
import { type Field, fieldsOf, isId, scaleOf } from './fields.js';
import { assertAllWritten, assertColumnsFit, type OutputTable, WIDE_GROUP_BYTES } from './table.js';
import { writeLines } from './text.js';

const MAX_COLUMNS = 2000;
const CACHE_KIB = 64 * 1024;
/** SQLite walks a JSON array from its start for each value, so a wide row is an array of short arrays. */
const VALUES_PER_GROUP = 16;

interface Storage {
  type: 'INTEGER' | 'REAL' | 'TEXT' | 'BLOB';
  /** The value in a form that JSON carries exactly, and that a column of this type turns back. */
  json: Sql;
}

// JSON has no such numbers. SQLite reads 9e999 as infinity, and would store a real NaN as NULL.
const floatJson = (float: Sql): Sql => sql`
  CASE WHEN isnan(${float}) THEN to_json('NaN')
  WHEN isinf(${float}) THEN to_json(sign(${float}) * 9 || 'e999')
  ELSE to_json(${float}) END`;

async function storageOf(session: Session, field: Field, rows: Relation): Promise<Storage> {
  const { kind, value, text } = field;
  if (kind === 'boolean') return { type: 'INTEGER', json: sql`${value}::INTEGER` };
  if (kind === 'bytes') return { type: 'BLOB', json: sql`hex(${value})` };
  // Through text, so that a FLOAT's 0.1 does not become 0.10000000149.
  if (kind === 'float') return { type: 'REAL', json: floatJson(field.type === 'FLOAT' ? sql`${text}::DOUBLE` : value) };
  return { type: (await holdsIntegers(session, field, rows)) ? 'INTEGER' : 'TEXT', json: text };
}

/** SQLite turns a number that is not a 64-bit integer into a float, so such a column has to be text. */
async function holdsIntegers(session: Session, field: Field, rows: Relation): Promise<boolean> {
  if (field.kind === 'integer' && field.type !== 'UBIGINT') return true;
  if ((field.kind !== 'integer' && field.kind !== 'decimal') || scaleOf(field) > 0) return false;
  const { misfits } = await session.one<{ misfits: bigint }>(
    sql`SELECT count(${field.value}) - count(try_cast(${field.value} AS BIGINT)) AS misfits FROM ${rows}`,
  );
  return misfits === 0n;
}

function createTable(database: Sqlite.Database, name: string, columns: (Field & { storage: Storage })[]): void {
  const table = identifier(name).text;
  const definitions = columns.map((column) => `  ${identifier(column.name).text} ${column.storage.type}`);
  database.exec(`CREATE TABLE ${table} (\n${definitions.join(',\n')}\n)`);

  // Indexes come before the rows: building one afterwards is a single call, which would hold up heartbeats.
  const ids = columns.filter(isId);
  for (const column of ids.length > 0 ? ids : columns.slice(0, 1)) {
    const index = identifier(`${name}_by_${column.name}`).text;
    database.exec(`CREATE INDEX ${index} ON ${table} (${identifier(column.name).text})`);
  }
}

/** It ends in a comma, which SQLite allows after a list's last item too. */
function rowAsJson(storages: readonly Storage[]): Sql {
  const groups: Sql[] = [];
  for (let first = 0; first < storages.length; first += VALUES_PER_GROUP) {
    const values = storages.slice(first, first + VALUES_PER_GROUP).map(({ json }) => json);
    groups.push(sql`json_array(${joinSql(values)})`);
  }
  return sql`concat('[', ${joinSql(groups, ", ',', ")}, '],')`;
}

function valueFromJson({ type }: Storage, position: number): string {
  const value = `value ->> '$[${Math.floor(position / VALUES_PER_GROUP)}][${position % VALUES_PER_GROUP}]'`;
  return type === 'BLOB' ? `unhex(${value})` : value;
}

async function writeTable(session: Session, database: Sqlite.Database, table: OutputTable): Promise<void> {
  const { fields, rows } = await fieldsOf(session, table.rows);
  assertColumnsFit(table, fields.length, MAX_COLUMNS, 'a SQLite table');
  const columns = [];
  for (const field of fields) columns.push({ ...field, storage: await storageOf(session, field, rows) });
  createTable(database, table.name, columns);

  // Values are slow to pass through JavaScript. So DuckDB writes the rows as JSON, and SQLite parses a chunk at a time.
  const storages = columns.map(({ storage }) => storage);
  const lines = sql`SELECT ${rowAsJson(storages)} FROM ${rows}`;
  const path = session.scratchFile('txt');
  if (table.streams) await session.alongside((own) => writeLines(own, lines, path, WIDE_GROUP_BYTES));
  else await writeLines(session, lines, path);

  const insert = database.prepare(`
    INSERT INTO ${identifier(table.name).text} SELECT ${storages.map(valueFromJson).join(', ')}
    FROM jsonb_each('[' || CAST(? AS TEXT) || ']')`);
  let written = 0;
  for await (const chunk of wholeLines(path)) {
    session.signal.throwIfAborted();
    written += insert.run(chunk).changes;
  }
  await rm(path);
  assertAllWritten(table, written);
}

/** Writes the tables into a new SQLite file, each with its rows in their order. */
export async function writeDatabase(session: Session, tables: readonly OutputTable[], path: string): Promise<void> {
  const database = new Sqlite(path);
  try {
    // The file is a draft until it is published, and publishing puts it on the disk.
    database.exec(`PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cache_size = -${CACHE_KIB}; BEGIN`);
    for (const table of tables) await writeTable(session, database, table);
    database.exec('COMMIT');
  } finally {
    database.close();
  }
}
