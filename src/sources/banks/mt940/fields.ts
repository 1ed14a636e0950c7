import type { Collector } from '../collector.js';

/** A tag, such as `61`, with the lines of its value. */
export interface Field {
  tag: string;
  lines: string[];
  fileLine: number;
}

/** Only known tags count, since a wrapped text can begin a line with anything. */
const TAG = /^ ?:(20|21|25P?|28[CD]?|13D?|34F|6[02][FM]?|61|64|65|86|90[CD]|NS):/;
const START_OF_TAG = /^:(\d{0,2}|\d\d[A-Z])$/;
/** What is left of `16:25:37` when a text wraps after the hour. */
const REST_OF_TIME = /^:[0-5]\d:[0-5]\d(?!\d)/;
const MESSAGE_END = /^-(\}.*|XXX)?\s*$/;
const ENVELOPE = /^.*?\{4:/;

/** Gathers lines into fields. The end of a message is given as a field with the tag `-`. */
export class Fields {
  readonly #collector: Collector;
  readonly #onField: (field: Field) => void;
  #field: Field | undefined;
  #length = 0;
  /** A line that may be the first half of a tag, which some banks wrap like any text. */
  #held: string | undefined;

  constructor(collector: Collector, onField: (field: Field) => void) {
    this.#collector = collector;
    this.#onField = onField;
  }

  line(text: string, number: number): void {
    const held = this.#held;
    this.#held = undefined;
    if (held !== undefined && TAG.test(held + text)) {
      this.#read(held + text, number - 1);
      return;
    }
    if (held !== undefined) this.#read(held, number - 1);
    if (START_OF_TAG.test(text)) this.#held = text;
    else this.#read(text, number);
  }

  end(): void {
    if (this.#field) this.#onField(this.#field);
    this.#field = undefined;
  }

  #read(text: string, number: number): void {
    const isEnd = MESSAGE_END.test(text);
    if (isEnd || /^\$?\{[1-5]:/.test(text)) {
      this.end();
      this.#onField({ tag: '-', lines: [], fileLine: number });
      // The first field can share its line with the envelope.
      const rest = ENVELOPE.test(text) ? text.replace(ENVELOPE, '') : '';
      if (TAG.test(rest)) this.#read(rest, number);
      return;
    }
    const [mark, tag] = (this.#continuesTime(text) ? null : TAG.exec(text)) ?? [];
    if (mark && tag) {
      this.end();
      this.#field = { tag, lines: [text.slice(mark.length)], fileLine: number };
      this.#length = text.length;
    } else if (this.#field && text !== '') {
      this.#field.lines.push(text);
      this.#length += text.length;
      this.#collector.checkLength(this.#length, this.#field.fileLine);
    }
  }

  #continuesTime(text: string): boolean {
    return this.#field?.tag === '86' && REST_OF_TIME.test(text) && /\d$/.test(this.#field.lines.at(-1) ?? '');
  }
}
