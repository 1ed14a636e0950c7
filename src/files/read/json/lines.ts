import { InputError, messageOf } from '../../../core/errors.js';
import { literalPath, type Relation, sql } from '../../../core/sql.js';
import { listed, quoted } from '../../../core/words.js';
import { type Head, UTF8_BOM, withoutBom, writeScratch, wrongEncoding } from '../bytes.js';
import { checkColumnCount, MAX_LINE_BYTES } from '../limits.js';
import type { Table, TableColumn, TableRequest } from '../model.js';
import { type Body, findRecords, isText, JSON_LINES, locateIn, recordBatches, textOf } from '../records.js';

/** A list of keys that some records have, and the first of those records. */
interface KeyList {
  keys: string[] | null;
  first: number;
}

export const jsonPointer = (keys: readonly string[]): string =>
  keys.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

/** The columns are the keys of all records, in order of first appearance. Finding them takes one scan. */
export async function openJsonLines(request: TableRequest, head: Head): Promise<Table> {
  const { session, file, options } = request;
  const hasBom = head.bytes.startsWith(UTF8_BOM);
  const isBlank = (bytes: string): boolean => /^[ \t\r\v\f]*$/.test(hasBom ? withoutBom(bytes) : bytes);
  const body: Body = { file, syntax: JSON_LINES, offset: hasBom ? UTF8_BOM.length : 0, line: 1, isBlank };
  const path = hasBom ? await writeScratch(session, linesWithoutBom(body)) : file.path;
  const records = sql`
    SELECT row_number() OVER () AS record_number, json AS record
    FROM read_ndjson_objects(${literalPath(path)}, ignore_errors = true, compression = 'uncompressed',
      hive_partitioning = false)`;
  const { columns, isUniform } = await columnsOf(records, body, request);
  // Each pointer is a search through the record's keys, which makes wide records slow.
  const paths = isUniform ? '$.*' : sql`${columns.map(({ name }) => jsonPointer([name]))}::VARCHAR[]`;
  return {
    session,
    file,
    options,
    format: 'jsonl',
    how: 'JSON Lines',
    notices: [],
    columns,
    rows: sql`
      SELECT record_number, record, json_extract(record, ${paths}) AS json_values,
        json_extract_string(record, ${paths}) AS json_texts, json_type(record, ${paths}) AS json_types
      FROM ${records}`,
    locate: (recordNumbers) => locateIn(body, recordNumbers),
  };
}

/** DuckDB takes no byte order mark, and files that were joined have one each. */
async function* linesWithoutBom(body: Body): AsyncGenerator<Buffer> {
  for await (const records of recordBatches(body)) {
    yield Buffer.from(records.map(({ bytes }) => `${withoutBom(bytes)}\n`).join(''), 'latin1');
  }
}

interface Columns {
  columns: TableColumn[];
  /** Every record has the same keys in the same order. */
  isUniform: boolean;
}

async function columnsOf(records: Relation, body: Body, request: TableRequest): Promise<Columns> {
  const columns = new Map<string, TableColumn>();
  let lists = 0;
  for await (const { keys, first } of keyLists(records, body, request)) {
    lists += 1;
    const present = new Set(keys);
    if (!keys || present.size < keys.length) throw await badRecord(body, first, keys, request);
    for (const name of keys) {
      if (!columns.has(name)) columns.set(name, newColumn(name, columns.size + 1, first));
    }
    checkColumnCount(columns.size, { file: request.file.name });
    for (const column of columns.values()) {
      if (!present.has(column.name)) column.firstWithout ??= first;
    }
  }
  if (columns.size > 0 || lists === 0) return { columns: [...columns.values()], isUniform: lists === 1 };
  throw new InputError({
    code: 'missing_column',
    at: { file: request.file.name },
    problem: `every record is {}${request.expects ? `; expected ${listed(request.expects)}` : ''}`,
    remedy: 'Export it again.',
  });
}

const newColumn = (name: string, position: number, firstWith: number): TableColumn => ({
  name,
  type: 'JSON',
  value: sql`json_values[${position}]`,
  text: sql`json_texts[${position}]`,
  jsonType: sql`json_types[${position}]`,
  firstWith,
  firstWithout: firstWith > 1 ? 1 : undefined,
});

async function* keyLists(records: Relation, body: Body, { session }: TableRequest): AsyncGenerator<KeyList> {
  const lists = sql`
    SELECT CASE WHEN prefix(record, '{') AND strlen(record) <= ${MAX_LINE_BYTES} THEN json_keys(record) END AS keys,
      min(record_number)::DOUBLE AS first
    FROM ${records} GROUP BY keys ORDER BY first`;
  try {
    for await (const batch of session.batches<KeyList>(await session.materialize(lists))) yield* batch;
  } catch (error) {
    // Reading through the lines finds the one that is too long.
    if (messageOf(error).includes('maximum_object_size')) await findRecords(body, [0]);
    throw error;
  }
}

async function badRecord(
  body: Body,
  number: number,
  keys: string[] | null,
  request: TableRequest,
): Promise<InputError> {
  const record = (await findRecords(body, [number])).get(number);
  const at = { file: request.file.name, line: record?.line };
  if (record && !isText(record.bytes)) return wrongEncoding(at, request.options.encoding);
  const repeated = keys?.find((key, index) => keys.indexOf(key) < index);
  if (repeated !== undefined) {
    const problem = `this record has the key ${quoted(repeated)} twice`;
    return new InputError({ code: 'repeated_column', at, problem, remedy: 'Keep one of them.' });
  }
  const text = textOf(record?.bytes ?? '');
  return new InputError({
    code: 'bad_row',
    at,
    problem: `this line is not one whole JSON object${faultIn(text)}: ${quoted(text)}`,
    problemWithoutCells: 'this line is not one whole JSON object',
    remedy: 'Write one object on each line, ended by a line feed. `jq -c .` does that for indented JSON.',
  });
}

/** Only the start of a line is shown, and the fault is seldom there. */
function faultIn(line: string): string {
  try {
    JSON.parse(line);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    if (position === undefined) return '';
    const rest = line.slice(Number(position));
    return rest.trim() === '' ? ' (it ends too soon)' : ` (it goes wrong at ${quoted(rest)})`;
  }
  return /\\ud[89a-f]/i.test(line) ? ' (a \\u escape is half of a character)' : '';
}
