// Reads a workbook that daybook wrote, with none of daybook's code. No cell has a comma, a quote or a line break.
import { createWriteStream, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { openPromise } from 'yauzl';

const CELL = /<c r="([A-Z])\d+"[^>]*>(?:<v>|<is><t[^>]*>)([^<]*)/g;
const DAYS_BEFORE_1970 = 25_569;
const DAY_MS = 86_400_000;

const timeOf = (serialDay) => new Date(Math.round((serialDay - DAYS_BEFORE_1970) * DAY_MS)).toISOString();

async function* csvLines(sheet) {
  let header;
  for await (const line of createInterface(sheet)) {
    for (const row of line.split('<row ').slice(1)) {
      const cells = header?.map(() => '') ?? [];
      for (const [, letter, value] of row.matchAll(CELL)) {
        const column = letter.charCodeAt(0) - 'A'.charCodeAt(0);
        cells[column] = header?.[column].endsWith('_at') ? timeOf(Number(value)) : value;
      }
      header ??= cells;
      yield `${cells.join(',')}\n`;
    }
  }
}

/** Writes the named sheets to a folder as CSV. */
export async function saveSheets(workbook, names, folder) {
  const zip = await openPromise(workbook, { autoClose: false });
  const entries = new Map();
  for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
  const read = (part) => zip.openReadStreamPromise(entries.get(`xl/${part}.xml`));

  const listing = await text(await read('workbook'));
  mkdirSync(folder, { recursive: true });
  for (const name of names) {
    const [, number] = listing.match(`<sheet name="${name}" sheetId="(\\d+)"`);
    await pipeline(csvLines(await read(`worksheets/sheet${number}`)), createWriteStream(join(folder, `${name}.csv`)));
  }
  zip.close();
}
