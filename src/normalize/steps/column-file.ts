import type { ColumnChunk, RowGroup, SchemaElement } from 'hyparquet';
import { ByteWriter, fileWriter } from 'hyparquet-writer';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { compressSync } from 'snappy';

const TYPES = {
  int32: { type: 'INT32' },
  int64: { type: 'INT64' },
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  bytes: { type: 'BYTE_ARRAY' },
} as const;

type Layout = Record<string, keyof typeof TYPES>;

const MAGIC = Buffer.from('PAR1');
// Up to this length, a loop copies bytes faster than a view of them can be made.
const SHORT_BYTES = 64;

/** A column's cells, in Parquet's plain encoding. */
class Page extends ByteWriter {
  /** Adds a cell of text or bytes. */
  appendRange(source: Uint8Array, start: number, end: number): void {
    const length = end - start;
    this.appendUint32(length);
    if (length > SHORT_BYTES) {
      this.appendBytes(new Uint8Array(source.buffer, source.byteOffset + start, length));
      return;
    }
    this.ensure(length);
    const { view, index } = this;
    for (let at = 0; at < length; at++) view.setUint8(index + at, source[start + at] as number);
    this.index += length;
  }
}

/**
 * A Parquet file that a worker thread fills for DuckDB to read. No cell may be null.
 * Cells go straight into their pages: `ParquetWriter` wants an object for each, which costs twice as much as judging them.
 * Writing CSV here and letting DuckDB make the Parquet was measured too: a whole run took a fifth more CPU time.
 */
export class ColumnFile<Columns extends Layout> {
  /** Add a cell to each, then call `endRow`. */
  readonly columns: Record<keyof Columns, Page>;
  readonly #layout: Columns;
  readonly #file: ReturnType<typeof fileWriter>;
  readonly #groups: RowGroup[] = [];
  #rowsInGroup = 0;

  constructor(path: string, layout: Columns) {
    this.#layout = layout;
    this.columns = Object.fromEntries(Object.keys(layout).map((name) => [name, new Page()])) as typeof this.columns;
    this.#file = fileWriter(path);
    this.#file.appendBytes(MAGIC);
  }

  endRow(): void {
    this.#rowsInGroup++;
  }

  endRowGroup(): void {
    if (this.#rowsInGroup === 0) return;
    const start = this.#file.offset;
    const columns = Object.entries(this.#layout).map(([name, type]) => this.#writeChunk(name, type));
    const bytes = BigInt(this.#file.offset - start);
    this.#groups.push({ columns, total_byte_size: bytes, num_rows: BigInt(this.#rowsInGroup) });
    this.#rowsInGroup = 0;
  }

  /** Completes the file, and gives its number of rows. */
  finish(): number {
    this.endRowGroup();
    const fields = Object.entries(this.#layout).map(
      ([name, type]): SchemaElement => ({ name, repetition_type: 'REQUIRED', ...TYPES[type] }),
    );
    const schema = [{ name: 'rows', num_children: fields.length }, ...fields];
    const rows = this.#groups.reduce((sum, group) => sum + group.num_rows, 0n);
    writeMetadata(this.#file, { version: 2, schema, num_rows: rows, row_groups: this.#groups, metadata_length: 0 });
    this.#file.appendBytes(MAGIC);
    this.#file.finish();
    return Number(rows);
  }

  #writeChunk(name: keyof Columns & string, type: keyof typeof TYPES): ColumnChunk {
    const page = this.columns[name];
    const plain = page.getBytes();
    // Without the copy, the memory is freed only when the event loop turns, and a pool's thread never lets it.
    const compressed = compressSync(plain, { copyOutputData: true });
    page.index = 0;

    const start = this.#file.offset;
    writePageHeader(this.#file, {
      type: 'DATA_PAGE',
      uncompressed_page_size: plain.length,
      compressed_page_size: compressed.length,
      data_page_header: {
        num_values: this.#rowsInGroup,
        encoding: 'PLAIN',
        definition_level_encoding: 'RLE',
        repetition_level_encoding: 'RLE',
      },
    });
    const headerBytes = this.#file.offset - start;
    this.#file.appendBytes(compressed);
    return {
      file_offset: BigInt(start),
      meta_data: {
        type: TYPES[type].type,
        encodings: ['PLAIN'],
        path_in_schema: [name],
        codec: 'SNAPPY',
        num_values: BigInt(this.#rowsInGroup),
        total_uncompressed_size: BigInt(headerBytes + plain.length),
        total_compressed_size: BigInt(headerBytes + compressed.length),
        data_page_offset: BigInt(start),
      },
    };
  }
}
