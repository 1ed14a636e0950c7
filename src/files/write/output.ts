import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Relation } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Format } from './format.js';
import type { Overview } from './overview.js';
import { writeNamedParquet } from './parquet-names.js';
import { type SlicedFile, writeSorted, writeStreamed } from './slices.js';
import { type OutputTable, WIDE_GROUP_BYTES } from './table.js';
import { writeCsv, writeJsonl } from './text.js';

export type { OutputTable };

/** A self-contained file that goes beside the tables, such as a plot. */
export interface Attachment {
  name: string;
  render(session: Session): Promise<string>;
}

export interface Output {
  tables: OutputTable[];
  attachments: Attachment[];
  /** Without one, a workbook's first sheet only lists the others. */
  overview?: Overview;
}

export interface Layout {
  format: Format;
  /** Gives each table a folder of its own, in the formats that have a file per table. */
  datasets?: boolean | undefined;
}

type Writer = (session: Session, output: Output, folder: string, layout: Layout) => Promise<void>;

type FileWriter = (
  session: Session,
  rows: Relation,
  path: string,
  names: OutputTable['names'],
  maxGroupBytes: number | undefined,
) => Promise<number>;

function filePerTable(write: FileWriter): Writer {
  return async (session, { tables }, folder, { format, datasets }) => {
    const streaming: SlicedFile[] = [];
    const sorted: SlicedFile[] = [];
    for (const table of tables) {
      const path = join(folder, `${datasets ? join(table.name, 'part-0') : table.name}.${format}`);
      await mkdir(dirname(path), { recursive: true });
      const maxGroupBytes = table.streams ? WIDE_GROUP_BYTES : undefined;
      const writeSlice: SlicedFile['write'] = (own, rows, file) => write(own, rows, file, table.names, maxGroupBytes);
      const file = { table, path, format, write: writeSlice };
      (table.streams ? streaming : sorted).push(file);
    }
    await writeSorted(session, sorted);
    await writeStreamed(session, streaming);
  };
}

const WRITERS: Record<Format, Writer> = {
  csv: filePerTable(writeCsv),
  jsonl: filePerTable(writeJsonl),
  parquet: filePerTable(writeNamedParquet),

  async xlsx(session, { tables, overview }, folder) {
    const { writeWorkbook } = await import('./xlsx/workbook.js');
    await writeWorkbook(session, { tables, overview }, join(folder, 'daybook.xlsx'));
  },

  async sqlite(session, { tables }, folder) {
    const { writeDatabase } = await import('./sqlite.js');
    await writeDatabase(session, tables, join(folder, 'daybook.sqlite'));
  },
};

export async function writeOutput(session: Session, output: Output, folder: string, layout: Layout): Promise<void> {
  await WRITERS[layout.format](session, output, folder, layout);
  for (const { name, render } of output.attachments) await writeFile(join(folder, name), await render(session));
}
