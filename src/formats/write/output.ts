import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { invariant } from '../../errors.js';
import type { Session } from '../../tables/session.js';
import type { Relation } from '../../tables/sql.js';
import type { Format } from './format.js';
import { writeParquet } from './parquet.js';
import { writeCsv, writeJsonl } from './text.js';

export interface OutputTable {
  name: string;
  /** In published order. A sort on a unique key also fixes Parquet's row groups, and so its bytes. */
  rows: Relation;
  count: number;
}

/** A self-contained file that goes beside the tables, such as a plot. */
export interface Attachment {
  name: string;
  render(session: Session): Promise<string>;
}

export interface Output {
  tables: OutputTable[];
  attachments: Attachment[];
}

export interface Layout {
  format: Format;
  datasets?: boolean | undefined;
}

const WRITERS: Record<Format, (session: Session, rows: Relation, path: string) => Promise<number>> = {
  csv: writeCsv,
  jsonl: writeJsonl,
  parquet: (session, rows, path) => writeParquet(session, rows, path, 'snappy'),
};

export async function writeOutput(session: Session, output: Output, folder: string, layout: Layout): Promise<void> {
  for (const { name, rows, count } of output.tables) {
    const path = join(folder, `${layout.datasets ? join(name, 'part-0') : name}.${layout.format}`);
    await mkdir(dirname(path), { recursive: true });
    const written = await WRITERS[layout.format](session, rows, path);
    invariant(written === count, `all ${count} rows of ${name} are written once, not ${written}`);
  }
  for (const { name, render } of output.attachments) await writeFile(join(folder, name), await render(session));
}
