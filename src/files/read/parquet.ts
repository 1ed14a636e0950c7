import { InputError, messageOf } from '../../core/errors.js';
import { identifier, joinSql, literalPath, parquetFiles, sql } from '../../core/sql.js';
import { quoted } from '../../core/words.js';
import { damaged } from './bytes.js';
import { checkColumnCount } from './limits.js';
import type { LocatedRecord, Table, TableColumn, TableRequest } from './model.js';

const MAX_DECIMAL_DIGITS = 38;
const NOT_THE_FILES_FAULT = /^(FATAL|Out of Memory) Error/;

export async function openParquet(request: TableRequest): Promise<Table> {
  const { session, file, options } = request;
  const scan = parquetFiles([file.path]);
  const blameFile = (error: unknown): never => {
    session.signal.throwIfAborted();
    throw NOT_THE_FILES_FAULT.test(messageOf(error)) ? error : damaged(file, 'Parquet', error);
  };
  const stored = await session.columns(scan).catch(blameFile);
  checkColumnCount(stored.length, { file: file.name });
  // DuckDB adds a number to a name that differs from an earlier one only in case.
  const names = stored.some(({ name }) => /_\d+$/.test(name)) ? await namesInSchema(request) : [];
  const columns = stored.map(({ name, type }, index): TableColumn => {
    const value = identifier(`cell_${index}`);
    const hasTrueNumbers = type !== 'VARCHAR';
    return { name: names[index] ?? name, type, value, text: sql`${value}::VARCHAR`, hasTrueNumbers };
  });
  const isShadowed = stored.some(({ name }) => name.toLowerCase() === 'file_row_number');
  const rows = sql`
    SELECT ${isShadowed ? sql`row_number() OVER ()` : sql`file_row_number + 1`} AS record_number,
      ${joinSql(stored.map(({ name }, index) => sql`${identifier(name)} AS ${identifier(`cell_${index}`)}`))}
    FROM ${scan}`;
  const members = joinSql(columns.flatMap(({ name, value }) => [name, value]));
  return {
    session,
    file,
    options,
    format: 'parquet',
    how: 'Parquet',
    notices: [],
    columns,
    rows,
    locate: (recordNumbers) =>
      session.all<LocatedRecord>(sql`
        SELECT record_number::DOUBLE AS "recordNumber", record_number::DOUBLE AS line,
          json_object(${members})::VARCHAR AS text
        FROM ${rows} WHERE record_number IN ${recordNumbers}::BIGINT[] ORDER BY record_number`),
    // Damage shows as all sorts of errors, so the test is whether the file can be read by itself.
    recover: async (error) => {
      await session.all(sql`SELECT max(hash(COLUMNS(*))) FROM ${scan}`).catch(() => blameFile(error));
      return undefined;
    },
  };
}

/** DuckDB reads a wider decimal as a double, which must not pass for the file's own value. */
export async function refuseWideDecimals({ session, file }: Table): Promise<void> {
  const [wide] = await session.all<{ name: string }>(sql`
    SELECT name FROM parquet_schema(${literalPath(file.path)}) WHERE precision > ${MAX_DECIMAL_DIGITS} LIMIT 1`);
  if (!wide) return;
  throw new InputError({
    code: 'wrong_type',
    at: { file: file.name },
    problem: `column ${quoted(wide.name)} is a decimal of more than ${MAX_DECIMAL_DIGITS} digits, and would be rounded`,
    remedy: 'Write it as a narrower decimal, or as text.',
  });
}

/** The schema lists the root and then each column, followed by all that is nested in it. */
async function namesInSchema({ session, file }: TableRequest): Promise<string[]> {
  const [, ...nodes] = await session.all<{ name: string; children: number }>(sql`
    SELECT name, coalesce(num_children, 0)::INTEGER AS children FROM parquet_schema(${literalPath(file.path)})`);
  const names: string[] = [];
  let nested = 0;
  for (const { name, children } of nodes) {
    if (nested === 0) names.push(name);
    else nested -= 1;
    nested += children;
  }
  return names;
}
