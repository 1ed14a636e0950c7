// The process in which one query runs. Killing it is the only limit that no query can outlast.
import { serialize } from 'node:v8';
import {
  type DuckDBConnection,
  DuckDBInstance,
  DuckDBTimestampTZValue,
  DuckDBTimestampValue,
  type DuckDBValueConverter,
  JsonDuckDBValueConverter,
} from '@duckdb/node-api';
import { DaybookError, messageOf } from '../../core/errors.js';
import { describeFailure } from '../../core/failure.js';
import { identifier, Sql, sql } from '../../core/sql.js';
import { formatInstant } from '../../core/time.js';
import type { QueryReply, QueryRequest, QueryRows } from './protocol.js';
import { assertReadOnly, badQuery } from './statement.js';

const MEMORY_LIMIT = '1GB';
// DuckDB does not count all that it allocates, such as one huge list.
const MAX_RESIDENT_BYTES = 1536 * 1024 * 1024;
const MAX_RESULT_BYTES = 256 * 1024 * 1024;
const WATCH_MS = 20;

async function lockedDown({ views, files }: QueryRequest): Promise<DuckDBConnection> {
  const instance = await DuckDBInstance.create(':memory:', {
    memory_limit: MEMORY_LIMIT,
    temp_directory: 'spill',
    max_temp_directory_size: '4GB',
    default_null_order: 'nulls_first',
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  });
  const connection = await instance.connect();
  const setup = [
    sql`SET TimeZone = 'UTC'`,
    sql`SET Calendar = 'gregorian'`,
    sql`SET allowed_paths = ${files}::VARCHAR[]`,
    sql`SET enable_external_access = false`,
    sql`SET lock_configuration = true`,
    ...views.map(([name, text]) => sql`CREATE VIEW ${identifier(name)} AS FROM ${new Sql(text)}`),
  ];
  for (const statement of setup) await connection.run(statement.text);
  return connection;
}

const plainValue: DuckDBValueConverter<unknown> = (value, type, converter) => {
  if (typeof value === 'bigint') return value;
  const isInstant = value instanceof DuckDBTimestampValue || value instanceof DuckDBTimestampTZValue;
  if (isInstant && value.isFinite) return formatInstant(value.micros);
  return JsonDuckDBValueConverter(value, type, converter as typeof JsonDuckDBValueConverter);
};

async function rowsOf(connection: DuckDBConnection, { query, limit }: QueryRequest): Promise<QueryRows> {
  const result = await connection.stream(query);
  const columns = result.deduplicatedColumnNames().map((name, at) => ({ name, type: String(result.columnType(at)) }));
  const rows: QueryRows['rows'] = [];
  let bytes = 0;
  for await (const batch of result.yieldConvertedRows(plainValue)) {
    const wanted = batch.slice(0, limit - rows.length);
    bytes += serialize(wanted).length;
    if (bytes > MAX_RESULT_BYTES) throw badQuery('the result is larger than 256 MiB', 'Select less.');
    for (const values of wanted) rows.push(Object.fromEntries(columns.map(({ name }, at) => [name, values[at]])));
    if (wanted.length < batch.length) return { columns, rows, truncated: true };
  }
  return { columns, rows, truncated: false };
}

async function answer(request: QueryRequest): Promise<QueryRows> {
  const connection = await lockedDown(request);
  try {
    await assertReadOnly(connection, request.query);
    return await rowsOf(connection, request);
  } catch (error) {
    if (error instanceof DaybookError) throw error;
    throw badQuery(
      messageOf(error).trim(),
      '"SHOW TABLES" lists the tables, and "DESCRIBE orders" the columns of one.',
    );
  }
}

const reply = (message: QueryReply): void => void process.send?.(message);

// Exiting would wait for DuckDB's threads.
const die = (): void => void process.kill(process.pid, 'SIGKILL');

process.once('disconnect', die);
setInterval(() => process.memoryUsage.rss() > MAX_RESIDENT_BYTES && die(), WATCH_MS);
process.once('message', (request: QueryRequest) =>
  answer(request).then(
    (result) => reply({ result }),
    (error) => reply({ failure: describeFailure(error) }),
  ),
);
