import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { sql } from '../../dist/core/sql.js';
import { readFeed } from '../../dist/sources/feeds/read.js';
import { scratchFolder, scratchSession } from '../support/scratch.js';

export const HEADER = 'order_id,currency,amount_minor,posted_at,received_at';
export const TIME = '2026-01-15T10:00:00Z';

export const csv = (...rows: string[]) => `${[HEADER, ...rows].join('\n')}\n`;
export const order = (id: string | number, amount: string | number = 100, time = TIME) =>
  `${id},USD,${amount},${time},${TIME}`;
export const manyOrders = (count: number) => Array.from({ length: count }, (_, index) => order(`o${index}`));

export const fileOf = (content: string | Uint8Array) => ({
  path: join(scratchFolder({ evidence: content }), 'evidence'),
  name: 'the-file',
});

/** Reads a feed. Each row is its id, parent, currency, amount and two times, all as text. */
export async function read(
  content,
  { feed = 'order', mapping = undefined, session = scratchSession(), ...options } = {},
) {
  const file = content.path ? content : fileOf(content);
  let saved = sql``;
  let saves = 0;
  const reading = await readFeed({ session, file, feed, options, mapping }, async ({ rows }) => {
    saved = await session.materialize(rows);
    saves += 1;
    return saved;
  });
  const found = await session.all(sql`
    SELECT [record_id, parent_id, currency, amount_minor::VARCHAR, posted_at::VARCHAR, received_at::VARCHAR] AS cells
    FROM ${saved} ORDER BY record_number`);
  const rows = found.map(({ cells }) => cells);
  const column = (index: number) => rows.map((row) => row[index]);
  return { ...reading, saves, rows, ids: column(0), amounts: column(3), times: column(4) };
}

export async function parquetOf(session, query) {
  const path = session.scratchFile('parquet');
  await session.run(sql`COPY ${query} TO ${path} (FORMAT parquet)`);
  return { path, name: 'the-file' };
}

export function zipOf(parts: Record<string, string | Buffer>, { compress = true } = {}) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(parts)) zip.addBuffer(Buffer.from(content), name, { compress });
  zip.end();
  return buffer(zip.outputStream);
}

const LINKS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const link = (id: string, kind: string, target: string) =>
  `<Relationship Id="${id}" Type="${LINKS}/${kind}" Target="${target}"/>`;

/** The styles that `workbookOf` has, for a cell such as `{ number: 46037, style: STYLE.date }`. */
export const STYLE = { date: 1, dateTime: 2, fiveDigits: 3, money: 4 };

function cellXml(cell, reference: string) {
  if (cell === null) return '';
  if (typeof cell === 'string') return `<c r="${reference}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  if (cell.xml) return `<c r="${reference}" ${cell.xml}</c>`;
  return `<c r="${reference}" s="${cell.style ?? 0}"><v>${cell.number ?? cell}</v></c>`;
}

function sheetXml(rows) {
  const rowXml = (cells, row: number) =>
    `<row r="${row}">${cells.map((cell, at) => cellXml(cell, String.fromCharCode(65 + at) + row)).join('')}</row>`;
  const body = rows.map((cells, index) => (cells.length > 0 ? rowXml(cells, index + 1) : '')).join('');
  return `<worksheet><sheetData>${body}</sheetData></worksheet>`;
}

export function workbookOf(sheets, { settings = '', shared = '', main = 'workbook.xml', compress = true } = {}) {
  const names = Object.keys(sheets);
  const listing = names.map((name, at) => `<sheet name="${name}" r:id="s${at}"/>`).join('');
  const links = names.map((_, at) => link(`s${at}`, 'worksheet', `sheet${at}.xml`)).join('');
  const parts = {
    '_rels/.rels': `<Relationships>${link('book', 'officeDocument', `xl/${main}`)}</Relationships>`,
    [`xl/${main}`]: `<workbook>${settings}<sheets>${listing}</sheets></workbook>`,
    [`xl/_rels/${main}.rels`]: `<Relationships>${links}${link('y', 'styles', '/xl/styles.xml')}
      ${link('t', 'sharedStrings', 'texts.xml')}</Relationships>`,
    'xl/texts.xml': `<sst>${shared}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd.mm.yyyy\\ hh:mm"/>
      <numFmt numFmtId="165" formatCode="00000"/><numFmt numFmtId="166" formatCode="#,##0.00 &quot;USD&quot;;[Red]0"/>
      </numFmts><cellXfs>${[0, 14, 164, 165, 166].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
    ...Object.fromEntries(names.map((name, at) => [`xl/sheet${at}.xml`, sheetXml(sheets[name])])),
  };
  return zipOf(parts, { compress });
}
