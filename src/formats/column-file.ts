import { closeSync, openSync, writeFileSync } from 'node:fs';
import { compressSync } from 'snappy';
import { i32, i64, list, struct, type Thrift, text } from './thrift.js';

// Parquet's codes for each physical type.
const TYPES = { int32: 1, int64: 2, text: 6, bytes: 6 } as const;
const DATA_PAGE = i32(0);
const PLAIN = i32(0);
const RLE = i32(3);
const REQUIRED = i32(0);
const SNAPPY = i32(1);
const UTF8 = i32(0);
const MAGIC = Buffer.from('PAR1');
const ROW_GROUP_BYTES = 2 * 1024 * 1024;
// Below this, a loop is faster than a call to copy.
const SHORT_BYTES = 64;

/** One column's values since the last row group, in Parquet's plain encoding. */
export class Column {
  readonly type: keyof typeof TYPES;
  length = 0;
  #bytes = new Uint8Array(64 * 1024);
  #view = new DataView(this.#bytes.buffer);

  constructor(type: keyof typeof TYPES) {
    this.type = type;
  }

  addInt32(value: number): void {
    const at = this.#claim(4);
    this.#view.setInt32(at, value, true);
  }

  addInt64(value: bigint): void {
    const at = this.#claim(8);
    this.#view.setBigInt64(at, value, true);
  }

  addBytes(source: Uint8Array, start: number, end: number): void {
    const length = end - start;
    const at = this.#claim(4 + length) + 4;
    this.#view.setInt32(at - 4, length, true);
    const bytes = this.#bytes;
    if (length > SHORT_BYTES) bytes.set(new Uint8Array(source.buffer, source.byteOffset + start, length), at);
    else for (let index = 0; index < length; index++) bytes[at + index] = source[start + index] as number;
  }

  /** Empties the column. The bytes are good until the next value is added. */
  take(): Uint8Array {
    const values = this.#bytes.subarray(0, this.length);
    this.length = 0;
    return values;
  }

  #claim(length: number): number {
    const at = this.length;
    this.length += length;
    if (this.length > this.#bytes.length) this.#grow();
    return at;
  }

  #grow(): void {
    const larger = new Uint8Array(Math.max(this.length, this.#bytes.length * 2));
    larger.set(this.#bytes);
    this.#bytes = larger;
    this.#view = new DataView(larger.buffer);
  }
}

/**
 * Hands rows from JavaScript to DuckDB as the plainest Parquet: flat, without nulls, and a page to a column.
 * It takes ranges of bytes, where an appender or a Parquet library would need an object for every cell.
 */
export class ColumnFile<Name extends string> {
  readonly columns: Record<Name, Column>;
  rows = 0;
  readonly #all: Column[];
  readonly #file: number;
  readonly #rowGroups: Thrift[] = [];
  #rowsWritten = 0;
  #offset = 0;

  constructor(path: string, types: Record<Name, keyof typeof TYPES>) {
    const names = Object.keys(types) as Name[];
    this.columns = Object.fromEntries(names.map((name) => [name, new Column(types[name])])) as Record<Name, Column>;
    this.#all = Object.values(this.columns);
    this.#file = openSync(path, 'w', 0o600);
    this.#write(MAGIC);
  }

  /** Call it once every column has had a value added. */
  endRow(): void {
    this.rows++;
    let pendingBytes = 0;
    for (const column of this.#all) pendingBytes += column.length;
    if (pendingBytes >= ROW_GROUP_BYTES) this.#writeRowGroup();
  }

  /** Completes the file. The numbered fields here and below are those of `parquet.thrift`. */
  finish(): void {
    if (this.rows > this.#rowsWritten) this.#writeRowGroup();
    const fields = Object.entries<Column>(this.columns).map(([name, { type }]) => {
      const field = { 1: i32(TYPES[type]), 3: REQUIRED, 4: text(name) };
      return struct(type === 'text' ? { ...field, 6: UTF8 } : field);
    });
    const schema = list([struct({ 4: text('rows'), 5: i32(fields.length) }), ...fields]);
    const footer = Buffer.from(struct({ 1: i32(1), 2: schema, 3: i64(this.rows), 4: list(this.#rowGroups) }).bytes);
    const footerLength = Buffer.alloc(4);
    footerLength.writeUInt32LE(footer.length);
    this.#write(Buffer.concat([footer, footerLength, MAGIC]));
  }

  close(): void {
    closeSync(this.#file);
  }

  #writeRowGroup(): void {
    const rows = this.rows - this.#rowsWritten;
    const groupStart = this.#offset;
    const chunks = Object.entries<Column>(this.columns).map(([name, column]) => this.#writeChunk(name, column, rows));
    this.#rowGroups.push(struct({ 1: list(chunks), 2: i64(this.#offset - groupStart), 3: i64(rows) }));
    this.#rowsWritten = this.rows;
  }

  #writeChunk(name: string, column: Column, rows: number): Thrift {
    const start = i64(this.#offset);
    const values = column.take();
    // Without the copy, the memory is freed only when the event loop turns, and a pool's thread never lets it.
    const packed = compressSync(values, { copyOutputData: true });
    const page = struct({ 1: i32(rows), 2: PLAIN, 3: RLE, 4: RLE });
    const header = Buffer.from(struct({ 1: DATA_PAGE, 2: i32(values.length), 3: i32(packed.length), 5: page }).bytes);
    this.#write(header);
    this.#write(packed);
    const layout = { 1: i32(TYPES[column.type]), 2: list([PLAIN]), 3: list([text(name)]), 4: SNAPPY };
    const sizes = { 5: i64(rows), 6: i64(header.length + values.length), 7: i64(header.length + packed.length) };
    return struct({ 2: start, 3: struct({ ...layout, ...sizes, 9: start }) });
  }

  #write(bytes: Uint8Array): void {
    writeFileSync(this.#file, bytes);
    this.#offset += bytes.length;
  }
}
