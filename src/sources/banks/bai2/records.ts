import type { Collector } from '../collector.js';
import type { Piece } from '../description.js';

/** The width at which banks wrap a record, unless the file's header names another. */
const USUAL_WIDTH = 80;

const START = /^\s*(01|02|03|16|49|88|98|99)[,:]/;
/** Several records can share a line. A text may hold slashes, so in one only a record's whole shape ends it. */
const NEXT_RECORD = /\/\s*(?=(?:01|02|03|16|49|88|98|99),)/g;
const NEXT_RECORD_AFTER_TEXT = /\/\s*(?=16,\d{3},\d*,|49,[+-]?\d+,\d+\s*(?:\/|$)|88,)/g;

/** A record with its continuations, read field by field. */
export class BaiRecord {
  readonly code: string;
  readonly fileLine: number;
  readonly #pieces: Piece[] = [];
  #index = 0;
  #offset = 0;
  length = 0;

  constructor(code: string, fileLine: number) {
    this.code = code;
    this.fileLine = fileLine;
  }

  add(piece: Piece): void {
    this.#pieces.push(piece);
    this.length += piece.text.length + 1;
  }

  get hasMore(): boolean {
    return this.#index < this.#pieces.length;
  }

  /** The next field, which is empty past the end. A field never spans two pieces. */
  next(): string {
    const text = this.#pieces[this.#index]?.text ?? '';
    const comma = text.indexOf(',', this.#offset);
    const field = text.slice(this.#offset, comma < 0 ? undefined : comma);
    this.#offset = comma + 1;
    if (comma < 0) this.#index++;
    return field.trim();
  }

  skip(count: number): void {
    for (let left = count; left > 0 && this.hasMore; left--) this.next();
  }

  /** All that is left, as free text with its commas. */
  rest(): Piece[] {
    const [first, ...others] = this.#pieces.slice(this.#index);
    return first ? [{ ...first, text: first.text.slice(this.#offset) }, ...others] : [];
  }
}

/** Gathers lines into records. */
export class Records {
  readonly #collector: Collector;
  readonly #onRecord: (record: BaiRecord) => void;
  #record: BaiRecord | undefined;
  width = USUAL_WIDTH;

  constructor(collector: Collector, onRecord: (record: BaiRecord) => void) {
    this.#collector = collector;
    this.#onRecord = onRecord;
  }

  line(text: string, number: number): void {
    let rest = text;
    while (rest.trim() !== '') {
      // A line without a code goes on with the record before it, as an `88` does.
      const [start = '', code = '88'] = START.exec(rest) ?? [];
      if (code !== '88') {
        this.end();
        this.#record = new BaiRecord(code, number);
      }
      const record = this.#record ?? this.#collector.unreadable(number, "this record's code");
      const next = record.code === '16' ? NEXT_RECORD_AFTER_TEXT : NEXT_RECORD;
      next.lastIndex = start.length;
      const found = next.exec(rest);
      const content = rest.slice(start.length, found?.index).trimEnd();
      const isClosed = content.endsWith('/');
      // A line that is longer than the width shows that this bank does not wrap.
      const runsOn = !found && text.trimEnd().length === this.width && !/\s\/$/.test(content);
      record.add({ text: isClosed ? content.slice(0, -1) : content, runsOn });
      this.#collector.checkLength(record.length, record.fileLine);
      rest = found ? rest.slice(found.index + found[0].length) : '';
    }
  }

  end(): void {
    if (this.#record) this.#onRecord(this.#record);
    this.#record = undefined;
  }
}
