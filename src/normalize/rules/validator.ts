import { isUtf8 } from 'node:buffer';
import {
  CURRENCIES,
  MAX_ID_LENGTH,
  MAX_ITEMS,
  MAX_QUANTITY,
  MAX_RECORD_BYTES,
  MAX_UNIT_PRICE_MINOR,
} from './contract.js';
import { JsonReader } from './json.js';
import { ABSENT, Kind, ROOT, Tokens } from './tokens.js';

/** The ids are tokens. */
export interface Item {
  lineId: number;
  sku: number;
  quantity: number;
  unitPriceMinor: number;
}

/** A record has reasons or fields, never both. The fields are tokens, whose numbers the next record reuses. */
export interface Verdict {
  reasons: string[];
  orderId: number;
  customerId: number;
  currency: number;
  /** In order of line id. */
  items: Item[];
}

const bytesOf = (word: string): Uint8Array => new TextEncoder().encode(word);
const SCHEMA_VERSION = bytesOf('schema_version');
const ORDER_ID = bytesOf('order_id');
const CUSTOMER_ID = bytesOf('customer_id');
const CURRENCY = bytesOf('currency');
const ITEMS = bytesOf('items');
const LINE_ID = bytesOf('line_id');
const SKU = bytesOf('sku');
const QUANTITY = bytesOf('quantity');
const UNIT_PRICE_MINOR = bytesOf('unit_price_minor');
const CURRENCY_CODES = CURRENCIES.map(bytesOf);

const bytesMatching = (pattern: RegExp): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
const STARTS_ID = bytesMatching(/[A-Za-z0-9]/);
const CONTINUES_ID = bytesMatching(/[A-Za-z0-9_-]/);

// biome-ignore lint/suspicious/noControlCharactersInRegex: Unicode's spaces and the ASCII separators, unlike `trim`.
const BLANK = /^[\p{White_Space}\x1c-\x1f]*$/u;
const BYTE_ORDER_MARK = bytesOf('\ufeff');

function rejection(reasons: string[]): Verdict {
  return { reasons, orderId: ABSENT, customerId: ABSENT, currency: ABSENT, items: [] };
}

/** The one judge of records. It overwrites what it reads, so give it a copy. */
export class Validator {
  readonly tokens: Tokens;
  readonly #json: JsonReader;
  readonly #isAllUtf8: boolean;

  /** `bytes` holds whole records, one after another. */
  constructor(bytes: Buffer) {
    this.tokens = new Tokens(bytes, Math.min(bytes.length, MAX_RECORD_BYTES));
    this.#json = new JsonReader(this.tokens);
    this.#isAllUtf8 = isUtf8(bytes);
  }

  /** Judges the record from `start` up to `end`, its line ending included. */
  judge(start: number, end: number, opensFile: boolean): Verdict {
    const fault = this.#read(start, end, opensFile);
    if (fault) return rejection([fault]);

    const reasons: string[] = [];
    const orderId = this.#member(ROOT, ORDER_ID);
    const customerId = this.#member(ROOT, CUSTOMER_ID);
    const currency = this.#member(ROOT, CURRENCY);
    const version = this.tokens.wholeNumber(this.#member(ROOT, SCHEMA_VERSION), 1);
    if (version !== 1) reasons.push('unsupported_schema_version');
    if (!this.#isId(orderId)) reasons.push('invalid_order_id');
    if (!this.#isId(customerId)) reasons.push('invalid_customer_id');
    if (!CURRENCY_CODES.some((code) => this.tokens.spells(currency, code))) reasons.push('unsupported_currency');
    const items = this.#judgeItems(this.#member(ROOT, ITEMS), reasons);
    return reasons.length > 0 ? rejection(reasons) : { reasons, orderId, customerId, currency, items };
  }

  /** The one reason, if any, that the record's fields cannot be inspected. */
  #read(start: number, end: number, opensFile: boolean): string | undefined {
    const { bytes } = this.tokens;
    if (end - start > MAX_RECORD_BYTES) return 'record_byte_limit';
    if (!this.#isAllUtf8 && !isUtf8(bytes.subarray(start, end))) return 'invalid_utf8';

    const afterMark = start + BYTE_ORDER_MARK.length;
    const textStart = opensFile && bytes.subarray(start, afterMark).equals(BYTE_ORDER_MARK) ? afterMark : start;
    const fault = this.#json.read(textStart, end);
    // No blank record is JSON, so only a faulty one needs this look.
    if (fault) return BLANK.test(bytes.toString('utf8', textStart, end)) ? 'empty_record' : fault;
    return this.tokens.kind(ROOT) === Kind.object ? undefined : 'top_level_not_object';
  }

  #judgeItems(list: number, reasons: string[]): Item[] {
    const { tokens } = this;
    const items: Item[] = [];
    const fault = this.#listFault(list);
    if (fault) {
      reasons.push(fault);
      return items;
    }

    for (let child = list + 1, position = 0; child < tokens.after(list); child = tokens.after(child), position++) {
      if (tokens.kind(child) !== Kind.object) {
        reasons.push(`items[${position}].not_object`);
        continue;
      }
      const lineId = this.#member(child, LINE_ID);
      const sku = this.#member(child, SKU);
      const quantity = tokens.wholeNumber(this.#member(child, QUANTITY), MAX_QUANTITY);
      const unitPriceMinor = tokens.wholeNumber(this.#member(child, UNIT_PRICE_MINOR), MAX_UNIT_PRICE_MINOR);
      const hasLineId = this.#isId(lineId);
      const isRepeat = hasLineId && !this.#insert(items, { lineId, sku, quantity, unitPriceMinor });
      if (!hasLineId) reasons.push(`items[${position}].invalid_line_id`);
      if (!this.#isId(sku)) reasons.push(`items[${position}].invalid_sku`);
      if (isRepeat) reasons.push(`items[${position}].duplicate_line_id`);
      if (quantity < 1) reasons.push(`items[${position}].invalid_quantity`);
      if (unitPriceMinor < 0) reasons.push(`items[${position}].invalid_unit_price_minor`);
    }
    return items;
  }

  /** Puts the item in its place by line id. False if another has that id. */
  #insert(items: Item[], item: Item): boolean {
    let place = items.length;
    for (; place > 0; place--) {
      const order = this.tokens.compare((items[place - 1] as Item).lineId, item.lineId);
      if (order === 0) return false;
      if (order < 0) break;
    }
    if (place === items.length) items.push(item);
    else items.splice(place, 0, item);
    return true;
  }

  #listFault(list: number): string | undefined {
    const { tokens } = this;
    if (list === ABSENT) return 'missing_items';
    if (tokens.kind(list) === Kind.null) return 'null_items';
    if (tokens.kind(list) !== Kind.array) return 'items_not_array';
    let children = 0;
    for (let child = list + 1; child < tokens.after(list); child = tokens.after(child)) children++;
    return children > MAX_ITEMS ? 'item_count_limit' : undefined;
  }

  #member(object: number, word: Uint8Array): number {
    const { tokens } = this;
    for (let name = object + 1, end = tokens.after(object); name < end; name = tokens.after(name + 1)) {
      if (tokens.spells(name, word)) return name + 1;
    }
    return ABSENT;
  }

  #isId(token: number): boolean {
    const { tokens } = this;
    const { bytes } = tokens;
    const start = tokens.start(token);
    const end = tokens.end(token);
    if (tokens.kind(token) !== Kind.string || end === start || end - start > MAX_ID_LENGTH) return false;
    for (let at = start + 1; at < end; at++) {
      if (!CONTINUES_ID[bytes[at] as number]) return false;
    }
    return STARTS_ID[bytes[start] as number] === 1;
  }
}
