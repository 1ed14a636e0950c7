import { ABSENT, Kind, type Tokens } from './tokens.js';

/** Why a record is not strict JSON. */
export type JsonFault =
  'malformed_json' | 'nonfinite_json_number' | 'numeric_representation_limit' | 'duplicate_json_member';

const MAX_INTEGER_DIGITS = 4300;
const MAX_EXPONENT_DIGITS = 18;

const codeOf = (character: string): number => character.charCodeAt(0);
const QUOTE = codeOf('"');
const BACKSLASH = codeOf('\\');
const COMMA = codeOf(',');
const COLON = codeOf(':');
const SPACE = codeOf(' ');
const MINUS = codeOf('-');
const PLUS = codeOf('+');
const POINT = codeOf('.');
const ZERO = codeOf('0');
const LOWER_E = codeOf('e');
const UPPER_E = codeOf('E');
const OPEN_OBJECT = codeOf('{');
const CLOSE_OBJECT = codeOf('}');
const OPEN_ARRAY = codeOf('[');
const CLOSE_ARRAY = codeOf(']');
const NEVER_IN_UTF8 = 0xff;
const END = -1;

const WORDS = [
  { word: 'true', kind: Kind.boolean },
  { word: 'false', kind: Kind.boolean },
  { word: 'null', kind: Kind.null },
];
const NONFINITE = ['NaN', 'Infinity', '-Infinity'];

const isDigit = (byte: number): boolean => byte >= ZERO && byte <= ZERO + 9;
const isSpace = (byte: number): boolean => byte === SPACE || byte === 0x0a || byte === 0x0d || byte === 0x09;

/**
 * Reads strict JSON from valid UTF-8. `JSON.parse` cannot: it hides repeated names, and the difference between 1
 * and 1.0. Nothing recurses, so any depth is safe. Strings are unescaped in place, which overwrites the bytes.
 */
export class JsonReader {
  readonly #tokens: Tokens;
  readonly #bytes: Buffer;
  #at = 0;
  #end = 0;

  constructor(tokens: Tokens) {
    this.#tokens = tokens;
    this.#bytes = tokens.bytes;
  }

  /** Fills the tokens from a range of their bytes, or gives the first fault from the left. */
  read(start: number, end: number): JsonFault | undefined {
    const tokens = this.#tokens;
    tokens.clear();
    this.#at = start;
    this.#end = end;
    const outer: number[] = [];
    let container = ABSENT;

    for (;;) {
      if (tokens.kind(container) === Kind.object && !this.#readName()) return 'malformed_json';
      const first = this.#peek();
      if (first === OPEN_OBJECT || first === OPEN_ARRAY) {
        outer.push(container);
        container = tokens.add(first === OPEN_OBJECT ? Kind.object : Kind.array, this.#at, ++this.#at);
        if (this.#peek() !== this.#closerOf(container)) continue;
      } else {
        const fault = this.#readScalar(first);
        if (fault) return fault;
      }

      for (;;) {
        const next = this.#peek();
        if (container === ABSENT) return next === END ? undefined : 'malformed_json';
        this.#at++;
        if (next === COMMA) break;
        if (next !== this.#closerOf(container)) return 'malformed_json';
        tokens.close(container);
        if (next === CLOSE_OBJECT && tokens.repeatsAName(container)) return 'duplicate_json_member';
        container = outer.pop() as number;
      }
    }
  }

  #closerOf(container: number): number {
    return this.#tokens.kind(container) === Kind.object ? CLOSE_OBJECT : CLOSE_ARRAY;
  }

  #byteAt(at: number): number {
    return at < this.#end ? (this.#bytes[at] as number) : END;
  }

  /** Passes any spaces and gives the byte after them. */
  #peek(): number {
    let byte = this.#byteAt(this.#at);
    while (byte <= SPACE && isSpace(byte)) byte = this.#byteAt(++this.#at);
    return byte;
  }

  #readName(): boolean {
    if (this.#peek() !== QUOTE || !this.#readString() || this.#peek() !== COLON) return false;
    this.#at++;
    return true;
  }

  #readScalar(first: number): JsonFault | undefined {
    if (first === QUOTE) return this.#readString() ? undefined : 'malformed_json';
    if (isDigit(first === MINUS ? this.#byteAt(this.#at + 1) : first)) return this.#readNumber();
    return this.#readWord();
  }

  #readString(): boolean {
    const bytes = this.#bytes;
    const start = this.#at + 1;
    let hasEscapes = false;
    for (let at = start, end = this.#end; at < end; at++) {
      const byte = bytes[at] as number;
      if (byte > BACKSLASH) continue;
      if (byte === QUOTE) {
        this.#at = at + 1;
        if (hasEscapes) return this.#unescape(start - 1, at + 1);
        this.#tokens.add(Kind.string, start, at);
        return true;
      }
      if (byte < SPACE) return false;
      if (byte === BACKSLASH) {
        hasEscapes = true;
        at++;
      }
    }
    return false;
  }

  /** Rewrites a quoted string so that equal strings have equal bytes. The new spelling is never longer. */
  #unescape(start: number, end: number): boolean {
    const bytes = this.#bytes;
    let text: string;
    try {
      text = JSON.parse(bytes.toString('utf8', start, end));
    } catch {
      return false;
    }
    const hasUtf8 = text.isWellFormed();
    // Half a surrogate pair has no UTF-8, so it stays escaped, behind a byte that no other string holds.
    const length = bytes.write(hasUtf8 ? text : JSON.stringify(text), start);
    if (!hasUtf8) bytes[start] = NEVER_IN_UTF8;
    this.#tokens.add(Kind.string, start, start + length);
    return true;
  }

  #readNumber(): JsonFault | undefined {
    const start = this.#at;
    const firstDigit = this.#byteAt(start) === MINUS ? start + 1 : start;
    const integerEnd = this.#byteAt(firstDigit) === ZERO ? firstDigit + 1 : this.#afterDigits(firstDigit);
    let at = integerEnd;
    if (this.#byteAt(at) === POINT && isDigit(this.#byteAt(at + 1))) at = this.#afterDigits(at + 1);

    const mark = this.#byteAt(at);
    if (mark === LOWER_E || mark === UPPER_E) {
      const sign = this.#byteAt(at + 1);
      let exponent = sign === PLUS || sign === MINUS ? at + 2 : at + 1;
      if (isDigit(this.#byteAt(exponent))) {
        while (this.#byteAt(exponent) === ZERO) exponent++;
        at = this.#afterDigits(exponent);
        if (at - exponent > MAX_EXPONENT_DIGITS) return 'numeric_representation_limit';
      }
    }

    if (at === integerEnd && at - firstDigit > MAX_INTEGER_DIGITS) return 'numeric_representation_limit';
    this.#tokens.add(at === integerEnd ? Kind.integer : Kind.decimal, start, at);
    this.#at = at;
    return undefined;
  }

  #afterDigits(start: number): number {
    let at = start;
    while (isDigit(this.#byteAt(at))) at++;
    return at;
  }

  #readWord(): JsonFault | undefined {
    const literal = WORDS.find(({ word }) => this.#comesNext(word));
    if (!literal) return NONFINITE.some((word) => this.#comesNext(word)) ? 'nonfinite_json_number' : 'malformed_json';
    this.#tokens.add(literal.kind, this.#at, this.#at + literal.word.length);
    this.#at += literal.word.length;
    return undefined;
  }

  #comesNext(word: string): boolean {
    for (let index = 0; index < word.length; index++) {
      if (this.#byteAt(this.#at + index) !== word.charCodeAt(index)) return false;
    }
    return true;
  }
}
