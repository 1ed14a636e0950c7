import { setImmediate as nextTurn } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import type { Session } from '../../tables/session.js';
import { identifier, joinSql, type Relation, type Sql, sql } from '../../tables/sql.js';
import { type Field, fieldsOf, isId, scaleOf } from './fields.js';
import { assertAllWritten, assertColumnsFit, type OutputTable } from './table.js';

const MAX_COLUMNS = 2000;
const CACHE_KIB = 64 * 1024;

interface Storage {
  type: 'INTEGER' | 'REAL' | 'TEXT' | 'BLOB';
  value: Sql;
}

async function storageOf(session: Session, field: Field, rows: Relation): Promise<Storage> {
  const { kind, value, text } = field;
  if (kind === 'boolean') return { type: 'INTEGER', value: sql`${value}::INTEGER` };
  if (kind === 'bytes') return { type: 'BLOB', value };
  // Through text, so that a FLOAT's 0.1 does not become 0.10000000149.
  if (kind === 'float') return { type: 'REAL', value: field.type === 'FLOAT' ? sql`${text}::DOUBLE` : value };
  if (await holdsIntegers(session, field, rows)) return { type: 'INTEGER', value: sql`${value}::BIGINT` };
  return { type: 'TEXT', value: text };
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

// SQLite would store NaN as NULL.
const bindable = (value: unknown): unknown => (Number.isNaN(value) ? 'NaN' : value);

async function writeTable(session: Session, database: Sqlite.Database, table: OutputTable): Promise<void> {
  const { fields, rows } = await fieldsOf(session, table.rows);
  assertColumnsFit(table, fields.length, MAX_COLUMNS, 'a SQLite table');
  const columns = [];
  for (const field of fields) columns.push({ ...field, storage: await storageOf(session, field, rows) });
  createTable(database, table.name, columns);

  const insert = database.prepare(`INSERT INTO ${identifier(table.name).text} VALUES (${fields.map(() => '?')})`);
  const values = columns.map(({ storage, value }) => sql`${storage.value} AS ${value}`);
  let written = 0;
  for await (const batch of session.batches<object>(sql`SELECT ${joinSql(values)} FROM ${rows}`)) {
    for (const row of batch) insert.run(...Object.values(row).map(bindable));
    written += batch.length;
    await nextTurn();
  }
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
