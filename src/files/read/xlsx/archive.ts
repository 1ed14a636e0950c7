import { SaxesParser } from 'saxes';
import type { Entry, ZipFile } from 'yauzl';
import { InputError } from '../../../core/errors.js';
import { damaged } from '../bytes.js';
import { lineTooLong, MAX_LINE_BYTES } from '../limits.js';
import type { SourceFile } from '../model.js';
import { contentOf, type OpenZip, openZip } from '../zip.js';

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

  private constructor(file: SourceFile, { zip, entries }: OpenZip) {
    this.file = file;
    this.#zip = zip;
    this.#entries = new Map(entries.map((entry) => [entry.fileName.toLowerCase(), entry]));
  }

  static async open(file: SourceFile): Promise<Archive> {
    return new Archive(file, await openZip(file, 'XLSX or zip'));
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
      const decoder = new TextDecoder('utf-8', { fatal: true });
      for await (const chunk of contentOf(this.#zip, entry)) {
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
