import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parquetFiles, sql } from '../../dist/core/sql.js';
import { writeParquet } from '../../dist/files/write/parquet.js';
import { writeCsv, writeJsonl } from '../../dist/files/write/text.js';
import { scratchSession } from '../support/scratch.js';

const ROWS = 600_000;

test.each([
  ['CSV', writeCsv, 1],
  ['JSON Lines', writeJsonl, 0],
])('%s keeps the order of a table that is large enough for several threads', async (_format, write, headers) => {
  const session = scratchSession();
  const [source, path] = [session.scratchFile('parquet'), session.scratchFile('txt')];
  await writeParquet(session, sql`SELECT md5(range::VARCHAR) AS id FROM range(${ROWS})`, source, 'uncompressed');
  await write(session, sql`FROM ${parquetFiles([source])} ORDER BY id`, path);

  const lines = readFileSync(path, 'utf8').trimEnd().split('\n').slice(headers);
  expect(lines.length).toBe(ROWS);
  expect(lines.findIndex((line, index) => index > 0 && line < lines[index - 1])).toBe(-1);
});

test('indented JSON stays on its line', async () => {
  const session = scratchSession();
  const path = session.scratchFile('txt');
  await writeJsonl(session, sql`SELECT ${'{\r\n "a": "b\\nc"\n}'}::JSON AS event`, path);
  expect(readFileSync(path, 'utf8')).toBe('{"event":{ "a": "b\\nc"}}\n');
});
