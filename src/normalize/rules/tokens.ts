/** What a token is. A `decimal` is a number with a fraction or an exponent, whatever its value. */
export const Kind = { absent: 0, object: 1, array: 2, string: 3, integer: 4, decimal: 5, boolean: 6, null: 7 } as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

/** Stands for a member that is not there. */
export const ABSENT = 0;
export const ROOT = 1;

// Up to this many strings are compared pair by pair, which costs less than a set.
const FEW = 16;
const MINUS = 0x2d;
const ZERO = 0x30;

/**
 * One JSON text as a flat list of tokens in reading order. An object's tokens are name, value, name, value.
 * A token is a number and its text stays in `bytes`, so reading a record allocates nothing.
 */
export class Tokens {
  readonly bytes: Buffer;
  readonly #kinds: Uint8Array;
  readonly #starts: Int32Array;
  readonly #ends: Int32Array;
  readonly #afters: Int32Array;
  #count = ROOT;

  constructor(bytes: Buffer, maxTokens: number) {
    this.bytes = bytes;
    this.#kinds = new Uint8Array(ROOT + maxTokens);
    this.#starts = new Int32Array(ROOT + maxTokens);
    this.#ends = new Int32Array(ROOT + maxTokens);
    this.#afters = new Int32Array(ROOT + maxTokens);
  }

  clear(): void {
    this.#count = ROOT;
  }

  add(kind: Kind, start: number, end: number): number {
    const token = this.#count++;
    this.#kinds[token] = kind;
    this.#starts[token] = start;
    this.#ends[token] = end;
    this.#afters[token] = token + 1;
    return token;
  }

  /** Makes every token added since the container a part of it. */
  close(container: number): void {
    this.#afters[container] = this.#count;
  }

  kind(token: number): Kind {
    return this.#kinds[token] as Kind;
  }

  /** Where the token's text starts in `bytes`. A string's text is unescaped and has no quotes. */
  start(token: number): number {
    return this.#starts[token] as number;
  }

  end(token: number): number {
    return this.#ends[token] as number;
  }

  /** Appends the token's text to a column, and makes no object for it. */
  copy(token: number, column: { appendRange(source: Uint8Array, start: number, end: number): void }): void {
    column.appendRange(this.bytes, this.start(token), this.end(token));
  }

  /** The first token that is not this one or a part of it. */
  after(token: number): number {
    return this.#afters[token] as number;
  }

  /** Whether the token is a string that spells these bytes. */
  spells(token: number, word: Uint8Array): boolean {
    const start = this.start(token);
    if (this.end(token) - start !== word.length || this.kind(token) !== Kind.string) return false;
    const { bytes } = this;
    for (let index = 0; index < word.length; index++) {
      if (bytes[start + index] !== word[index]) return false;
    }
    return true;
  }

  /** Orders two strings by their bytes. */
  compare(left: number, right: number): number {
    const { bytes } = this;
    const leftStart = this.start(left);
    const rightStart = this.start(right);
    const leftLength = this.end(left) - leftStart;
    const rightLength = this.end(right) - rightStart;
    for (let index = 0; index < leftLength && index < rightLength; index++) {
      const difference = (bytes[leftStart + index] as number) - (bytes[rightStart + index] as number);
      if (difference !== 0) return difference;
    }
    return leftLength - rightLength;
  }

  /** An integer's value, if it is from 0 to `max`. Anything else gives -1. */
  wholeNumber(token: number, max: number): number {
    if (this.kind(token) !== Kind.integer) return -1;
    const { bytes } = this;
    const start = this.start(token);
    if (bytes[start] === MINUS) return bytes[start + 1] === ZERO ? 0 : -1;
    let value = 0;
    for (let at = start, end = this.end(token); at < end; at++) {
      value = value * 10 + (bytes[at] as number) - ZERO;
      if (value > max) return -1;
    }
    return value;
  }

  repeatsAName(object: number): boolean {
    const end = this.after(object);
    let members = 0;
    for (let name = object + 1; name < end; name = this.after(name + 1)) {
      if (++members > FEW) return this.#repeatsAmongMany(object);
      const length = this.end(name) - this.start(name);
      for (let earlier = object + 1; earlier < name; earlier = this.after(earlier + 1)) {
        if (this.end(earlier) - this.start(earlier) === length && this.compare(earlier, name) === 0) return true;
      }
    }
    return false;
  }

  #repeatsAmongMany(object: number): boolean {
    const names = new Set<string>();
    for (let name = object + 1; name < this.after(object); name = this.after(name + 1)) {
      const text = this.bytes.toString('latin1', this.start(name), this.end(name));
      if (names.has(text)) return true;
      names.add(text);
    }
    return false;
  }
}
