import { inMib, MAX_SHARED_TEXT_BYTES, pastLimit } from '../limits.js';
import type { Archive } from './archive.js';
import { TextCollector } from './text-collector.js';

/** The least XML that a text takes: `<si/>`. */
const LEAST_BYTES_PER_TEXT = 5;

/** The texts that cells refer to by number. They are held as UTF-8, since strings would take several times the memory. */
export class SharedTexts {
  // Both are as large as the XML could need, but only what is filled takes memory.
  readonly #bytes: Buffer;
  readonly #offsets: Uint32Array;
  #count = 0;

  private constructor(xmlBytes: number) {
    this.#bytes = Buffer.allocUnsafeSlow(xmlBytes);
    this.#offsets = new Uint32Array(Math.ceil(xmlBytes / LEAST_BYTES_PER_TEXT) + 1);
  }

  static async read(archive: Archive, part: string | undefined): Promise<SharedTexts> {
    const size = part === undefined ? undefined : archive.sizeOf(part);
    if (part === undefined || size === undefined) return new SharedTexts(0);
    if (size > MAX_SHARED_TEXT_BYTES) {
      const problem = `its text unpacks to more than the limit of ${inMib(MAX_SHARED_TEXT_BYTES)}`;
      throw pastLimit({ file: archive.file.name }, problem, 'Save the sheet as CSV.');
    }
    const texts = new SharedTexts(size);
    const collector = new TextCollector();
    await archive.visit(part, {
      open: (element) => collector.open(element),
      text: (text) => collector.text(text),
      close(element) {
        collector.close(element);
        if (element === 'si') texts.#add(collector.take());
      },
    });
    return texts;
  }

  at(index: number): string {
    const [start, end] = [this.#offsets[index], this.#offsets[index + 1]];
    if (start === undefined || index >= this.#count) throw new Error('a cell refers to text that is not there');
    return this.#bytes.toString('utf8', start, end);
  }

  #add(text: string): void {
    const start = this.#offsets[this.#count] ?? 0;
    this.#offsets[++this.#count] = start + this.#bytes.write(text, start);
  }
}
