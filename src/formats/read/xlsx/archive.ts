import { statSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { SaxesParser } from 'saxes';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { InputError } from '../../../errors.js';
import { damaged } from '../bytes.js';
import { checkUnpackedSize, lineTooLong, MAX_LINE_BYTES, pastLimit } from '../limits.js';
import type { SourceFile } from '../model.js';

const MAX_ENTRIES = 10_000;
const MAX_DEPTH = 64;

/** Element names come without their namespace prefix. */
export interface XmlVisitor {
  open?(name: string, attributes: Record<string, string>): void;
  text?(text: string): void;
  close?(name: string): void;
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** The zip file that a workbook is. */
export class Archive {
  readonly file: SourceFile;
  readonly #zip: ZipFile;
  readonly #entries: Map<string, Entry>;

  private constructor(file: SourceFile, zip: ZipFile, entries: Map<string, Entry>) {
    this.file = file;
    this.#zip = zip;
    this.#entries = entries;
  }

  static async open(file: SourceFile): Promise<Archive> {
    let zip: ZipFile | undefined;
    try {
      zip = await promisify<string, yauzl.Options, ZipFile>(yauzl.open)(file.path, {
        autoClose: false,
        lazyEntries: true,
      });
      if (zip.entryCount > MAX_ENTRIES) {
        throw pastLimit({ file: file.name }, `it has more than ${MAX_ENTRIES} parts`, 'Save the sheet by itself.');
      }
      const entries = await entriesOf(zip);
      // yauzl holds each part to the size that it declares.
      const unpacked = [...entries.values()].reduce((sum, entry) => sum + entry.uncompressedSize, 0);
      checkUnpackedSize(unpacked, statSync(file.path).size, { file: file.name });
      return new Archive(file, zip, entries);
    } catch (error) {
      zip?.close();
      throw error instanceof InputError ? error : damaged(file, 'XLSX or zip', error);
    }
  }

  /** A part's unpacked size, or nothing if there is no such part. */
  sizeOf(part: string): number | undefined {
    return this.#entries.get(part.toLowerCase())?.uncompressedSize;
  }

  /** Streams a part through the visitor, pausing after each chunk. */
  async *stream(part: string, visitor: XmlVisitor): AsyncGenerator<void> {
    const entry = this.#entries.get(part.toLowerCase());
    if (!entry) throw damaged(this.file, 'XLSX', `it lacks ${part}`);
    const parser = new SaxesParser({ position: false, xmlns: false });
    let depth = 0;
    let sinceTag = 0;
    parser.on('opentag', ({ name, attributes }) => {
      sinceTag = 0;
      if (++depth > MAX_DEPTH) throw new Error('its XML is nested too deeply');
      visitor.open?.(localName(name), attributes);
    });
    parser.on('closetag', ({ name }) => {
      depth -= 1;
      visitor.close?.(localName(name));
    });
    parser.on('text', (text) => visitor.text?.(text));
    parser.on('cdata', (text) => visitor.text?.(text));
    try {
      const content = await promisify<Entry, Readable>(this.#zip.openReadStream).call(this.#zip, entry);
      const decoder = new TextDecoder('utf-8', { fatal: true });
      for await (const chunk of content) {
        sinceTag += chunk.length;
        if (sinceTag > 2 * MAX_LINE_BYTES) throw lineTooLong({ file: this.file.name });
        parser.write(decoder.decode(chunk, { stream: true }));
        yield;
      }
      parser.close();
    } catch (error) {
      throw error instanceof InputError ? error : damaged(this.file, 'XLSX', error);
    }
  }

  async visit(part: string, visitor: XmlVisitor): Promise<void> {
    for await (const _ of this.stream(part, visitor));
  }

  close(): void {
    this.#zip.close();
  }
}

function entriesOf(zip: ZipFile): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  return new Promise((resolve, reject) => {
    zip.on('error', reject);
    zip.on('end', () => resolve(entries));
    zip.on('entry', (entry: Entry) => {
      entries.set(entry.fileName.toLowerCase(), entry);
      zip.readEntry();
    });
    zip.readEntry();
  });
}
