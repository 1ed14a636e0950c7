import { join } from 'node:path';
import { promisify } from 'node:util';
import { SaxesParser } from 'saxes';
import yauzl from 'yauzl';
import { Sql, sql } from '../../dist/core/sql.js';
import { type Output, writeOutput } from '../../dist/files/write/output.js';
import { scratchFolder, scratchSession } from '../support/scratch.js';

/** Writes a query's rows as the table `things`, and gives the file's path. */
export async function written(format: 'xlsx' | 'sqlite', query: Sql | string, rest: Partial<Output> = {}) {
  const session = scratchSession();
  const rows = typeof query === 'string' ? new Sql(query) : query;
  const { count } = await session.one<{ count: number }>(sql`SELECT count(*)::INTEGER AS count FROM ${rows}`);
  const folder = scratchFolder();
  await writeOutput(session, { tables: [{ name: 'things', rows, count }], attachments: [], ...rest }, folder, {
    format,
  });
  return join(folder, `daybook.${format}`);
}

async function unzip(path: string) {
  const zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(path, { lazyEntries: true });
  const parts = new Map<string, string>();
  await new Promise((resolve, reject) => {
    zip.on('end', resolve).on('error', reject);
    zip.on('entry', async (entry) => {
      const stream = await promisify<yauzl.Entry, NodeJS.ReadableStream>(zip.openReadStream.bind(zip))(entry);
      let text = '';
      for await (const piece of stream.setEncoding('utf8')) text += piece;
      parts.set(entry.fileName, text);
      zip.readEntry();
    });
    zip.readEntry();
  });
  return parts;
}

type Value = string | number | boolean | null;

function cellValue(type: string | undefined, text: string): Value {
  if (type === 'b') return text === '1';
  if (type !== 'inlineStr') return Number(text);
  return text.replace(/_x([0-9a-fA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** Each cell is placed by its address, and the XML must be well formed. */
function rowsOf(xml: string) {
  const rows: Value[][] = [];
  const parser = new SaxesParser();
  let cell: Record<string, string> = {};
  let text = '';
  parser.on('opentag', ({ name, attributes }) => {
    if (name === 'c') [cell, text] = [attributes, ''];
  });
  parser.on('text', (piece) => {
    text += piece;
  });
  parser.on('closetag', ({ name }) => {
    if (name !== 'c') return;
    const [, letters = '', number] = /^([A-Z]+)(\d+)$/.exec(cell.r ?? '') ?? [];
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
    rows[Number(number) - 1] ??= rows[0]?.map(() => null) ?? [];
    (rows[Number(number) - 1] as Value[])[column] = cellValue(cell.t, text);
  });
  parser.write(xml).close();
  return rows;
}

/** A workbook's sheets by name, in order. */
export async function readWorkbook(path: string) {
  const parts = await unzip(path);
  const names = [...(parts.get('xl/workbook.xml') ?? '').matchAll(/<sheet name="([^"]*)"/g)].map((match) => match[1]);
  const xml = (name: string) => parts.get(`xl/worksheets/sheet${names.indexOf(name) + 1}.xml`) ?? '';
  return { names, xml, rows: (name: string) => rowsOf(xml(name)) };
}

/** One value of each of DuckDB's rarer types, with the text that should stand for it. */
export const TEXT_FORMS = [
  [`['a', 'b"c', NULL]`, '["a","b\\"c",null]'],
  ['[1, 2]::INTEGER[2]', '[1,2]'],
  [`{'n': 9007199254740993}`, '{"n":9007199254740993}'],
  [`MAP {'k': 1}`, '{"k":1}'],
  [`'{"a": 1.10}'::JSON`, '{"a": 1.10}'],
  [`'b'::ENUM('a', 'b')`, 'b'],
  [`'123e4567-e89b-12d3-a456-426614174000'::UUID`, '123e4567-e89b-12d3-a456-426614174000'],
  [`TIME '01:02:03.000004'`, '01:02:03.000004'],
  ['INTERVAL 3 DAY', '3 days'],
  [`'101'::BIT`, '101'],
  [`TIMESTAMP '2026-01-02 03:04:05.000006'`, '2026-01-02T03:04:05.000006Z'],
  [`TIMESTAMPTZ '2026-01-02 03:04:05.000006+02'`, '2026-01-02T01:04:05.000006Z'],
  [`DATE '1899-12-31'`, '1899-12-31'],
  ['18446744073709551615::UBIGINT', '18446744073709551615'],
  ['170141183460469231731687303715884105727::HUGEINT', '170141183460469231731687303715884105727'],
  ['12345678901234.56::DECIMAL(18, 2)', '12345678901234.56'],
] as const;
