import { appendFile, open } from 'node:fs/promises';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { serializeTCompactProtocol } from 'hyparquet-writer/src/thrift.js';
import { invariant } from '../../core/errors.js';

const MAGIC = Buffer.from('PAR1');
export const MAGIC_BYTES = MAGIC.length;
/** The footer's length in four bytes, then `PAR1`. */
const TRAILER_BYTES = 8;

/** A Thrift structure, by the numbers that parquet.thrift gives its fields. */
type Struct = Record<`field_${number}`, unknown>;
type Field = keyof Struct;

const FILE = { rows: 'field_3', groups: 'field_4' } as const;
const GROUP = { chunks: 'field_1', offsets: ['field_5'] } as const;
/** Those of the chunk, its offset index and its column index. */
const CHUNK = { metadata: 'field_3', offsets: ['field_2', 'field_4', 'field_6'] } as const;
/** Those of the first data page, the index page, the dictionary page and the Bloom filter. */
const METADATA_OFFSETS = ['field_9', 'field_10', 'field_11', 'field_14'] as const;

function shift(struct: Struct, offsets: readonly Field[], bytes: bigint): void {
  // An offset of 0 means that there is none.
  for (const field of offsets) if (struct[field]) struct[field] = (struct[field] as bigint) + bytes;
}

/** The metadata that ends a Parquet file, and where it starts. */
export async function footerOf(path: string): Promise<{ start: number; bytes: Buffer }> {
  const file = await open(path);
  try {
    const read = async (position: number, bytes: number): Promise<Buffer> =>
      (await file.read(Buffer.alloc(bytes), 0, bytes, position)).buffer;
    const end = (await file.stat()).size - TRAILER_BYTES;
    const start = end - (await read(end, TRAILER_BYTES)).readUInt32LE();
    return { start, bytes: await read(start, end - start) };
  } finally {
    await file.close();
  }
}

/** Ends a file that has only its row groups. */
export function appendFooter(path: string, footer: Uint8Array): Promise<void> {
  const length = Buffer.alloc(TRAILER_BYTES - MAGIC_BYTES);
  length.writeUInt32LE(footer.length);
  return appendFile(path, Buffer.concat([footer, length, MAGIC]));
}

/** A footer that can take in others. */
export class Footer {
  /** Where it starts, which is where the row groups end. */
  start: number;
  readonly #file: Struct;

  private constructor(start: number, file: Struct) {
    this.start = start;
    this.#file = file;
  }

  static async read(path: string): Promise<Footer> {
    const { start, bytes } = await footerOf(path);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const footer = new Footer(start, deserializeTCompactProtocol({ view, offset: 0 }));
    // The reader forgets each number's width, and the writer guesses it.
    invariant(footer.#groups.length === 0 || bytes.equals(footer.toBytes()), 'a Parquet footer is copied exactly');
    return footer;
  }

  /** Takes in the row groups of a file with the same columns, for when their bytes follow this file's. */
  append(next: Footer): void {
    const moved = BigInt(this.start - MAGIC_BYTES);
    for (const group of next.#groups) {
      shift(group, GROUP.offsets, moved);
      for (const chunk of group[GROUP.chunks] as Struct[]) {
        shift(chunk, CHUNK.offsets, moved);
        shift(chunk[CHUNK.metadata] as Struct, METADATA_OFFSETS, moved);
      }
      this.#groups.push(group);
    }
    this.#file[FILE.rows] = (this.#file[FILE.rows] as bigint) + (next.#file[FILE.rows] as bigint);
    this.start += next.start - MAGIC_BYTES;
  }

  toBytes(): Uint8Array {
    const writer = new ByteWriter();
    serializeTCompactProtocol(writer, this.#file);
    return writer.getBytes();
  }

  get #groups(): Struct[] {
    return this.#file[FILE.groups] as Struct[];
  }
}
