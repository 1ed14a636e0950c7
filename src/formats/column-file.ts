import { fileWriter, ParquetWriter } from 'hyparquet-writer';
import { compressSync } from 'snappy';

const TYPES = {
  int32: { type: 'INT32' },
  int64: { type: 'INT64' },
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  bytes: { type: 'BYTE_ARRAY' },
} as const;

/** Text comes as its UTF-8, which spares making a string of each cell. */
interface Cells {
  int32: number;
  int64: bigint;
  text: Uint8Array;
  bytes: Uint8Array;
}

type Layout = Record<string, keyof Cells>;

// Without the copy, the memory is freed only when the event loop turns, and a pool's thread never lets it.
const SNAPPY = (page: Uint8Array): Uint8Array => compressSync(page, { copyOutputData: true });

/** A Parquet file that a worker thread fills for DuckDB to read, a row group at a time. No cell may be null. */
export class ColumnFile<Columns extends Layout> {
  /** The cells of the next row group. */
  readonly columns: { [Name in keyof Columns]: Cells[Columns[Name]][] };
  readonly #writer: ParquetWriter;

  constructor(path: string, layout: Columns) {
    const entries = Object.entries(layout);
    const fields = entries.map(([name, type]) => ({ name, repetition_type: 'REQUIRED' as const, ...TYPES[type] }));
    const schema = [{ name: 'rows', num_children: fields.length }, ...fields];
    this.columns = Object.fromEntries(entries.map(([name]) => [name, []])) as never;
    this.#writer = new ParquetWriter({ writer: fileWriter(path), schema, compressors: { SNAPPY }, statistics: false });
  }

  endRowGroup(): void {
    const columnData = Object.entries<unknown[]>(this.columns).map(([name, data]) => ({
      name,
      data,
      encoding: 'PLAIN' as const,
    }));
    this.#writer.write({ columnData, rowGroupSize: Number.MAX_SAFE_INTEGER, pageSize: 0 });
    for (const { data } of columnData) data.length = 0;
  }

  /** Completes the file, and gives its number of rows. */
  finish(): number {
    this.endRowGroup();
    this.#writer.finish();
    return Number(this.#writer.num_rows);
  }
}
