// How the shop numbers its orders, and which order a run of pieces spells.
import { hashOf } from '../../../../sources/hashed-text.js';
import type { Order, Series } from '../model.js';
import { isYear } from './other-numbers.js';
import { type Piece, piecesOf } from './pieces.js';

/** One way to write an order's number. */
export interface Spelling {
  order: Order;
  /** Nothing but a prefix is left out. Otherwise it is only the last of several numbers. */
  isWhole: boolean;
  /** How many digits the order's own last number is written with. */
  width: number;
}

/** Some pieces of a text that spell the number of an order, or of several. */
export interface Spelled {
  spellings: Spelling[];
  /** The place after the last piece. */
  end: number;
  /** Two numbers had to be read as one. */
  isJoined: boolean;
}

interface Node {
  next?: Map<string, Node>;
  spellings?: Spelling[];
}

/** A number of more pieces is a random code, of which a part means nothing. */
const MAX_PLAIN_PIECES = 5;
/** What so many orders share names none of them. */
const MAX_NAMESAKES = 8;
/** How far before a series' first order a number is still taken for one of it: as far as the series reaches. */
const EARLIER_NUMBERS = { least: 5000, most: 20_000 };
const CLOSE_WITHIN_TIMES = 5;

export class Numbering {
  readonly #root: Node = {};
  readonly #series: (Series & { pieces: Piece[] })[];
  /** The numbers before each series' first, by their hashes. */
  #earlier: Map<string, number> | undefined;

  constructor(orders: readonly Order[], series: readonly Series[]) {
    this.#series = series.map((each) => ({ ...each, pieces: piecesOf(each.stem) }));
    for (const order of orders) {
      for (const spelling of order.spellings) this.#addWithParts(order, piecesOf(spelling));
    }
  }

  /** The longest run of pieces from `start` that spells an order: as they stand, and with two numbers read as one. */
  spelledAt(pieces: readonly Piece[], start: number): Spelled[] {
    const longest = new Map<boolean, Spelled>();
    const follow = (node: Node | undefined, end: number, isJoined: boolean): void => {
      if (!node) return;
      const { spellings = [], next } = node;
      if (spellings.length > 0 && spellings.length <= MAX_NAMESAKES)
        longest.set(isJoined, { spellings, end, isJoined });
      const piece = pieces[end];
      if (!next || !piece) return;
      follow(next.get(piece.hash), end + 1, isJoined);
      if (piece.joined && !isJoined) follow(next.get(piece.joined), end + 2, true);
    };
    follow(this.#root, start, false);
    return [...longest.values()];
  }

  /** If the pieces from `start` begin as a series' numbers do, such as WC-2025/0123: the place after them. */
  endOfSeriesNumber(pieces: readonly Piece[], start: number): number | undefined {
    for (const { pieces: stem } of this.#series) {
      const fits = (from: number): boolean =>
        stem.slice(from).every((own, index) => {
          const piece = pieces[start + index];
          return own.isNumber ? piece?.length === own.length && piece.isNumber : piece?.hash === own.hash;
        });
      const last = (from: number): Piece | undefined => pieces[start + stem.length - from];
      if (stem.length > 0 && fits(0) && last(0)?.isNumber) return start + stem.length + 1;
      const year = stem.findIndex(isYear);
      const isWithoutPrefix = year > 0 && isYear(pieces[start]) && fits(year) && /^[/-]$/.test(last(year)?.gap ?? '');
      if (isWithoutPrefix && last(year)?.isNumber) return start + stem.length - year + 1;
    }
    return undefined;
  }

  /** Whether a number has about as many digits as the shop's own. */
  hasOrderLength({ length, digits }: Piece): boolean {
    return this.#series.some(({ first, last }) => length >= `${first}`.length - 1 && digits <= `${last}`.length + 1);
  }

  /** Whether the pieces would spell an order from before the first in the files. A bare number must be close to it. */
  isEarlier(pieces: readonly Piece[], isMarked: boolean): boolean {
    this.#earlier ??= new Map(this.#series.flatMap(numbersBefore));
    const [year] = pieces.slice(0, -1).filter(isYear);
    const isKnownYear = this.#series.some(({ pieces: stem }) => stem.some(({ hash }) => hash === year?.hash));
    if (year !== undefined && !isKnownYear) return true;
    const number = this.#earlier.get(pieces.at(-1)?.hash ?? '');
    if (number === undefined) return false;
    // Only the series that it can be of count: with a year before it, those that have one.
    const series = this.#series.filter(({ pieces: stem }) => stem.some(isYear) === (year !== undefined));
    return series.some(({ first }) => number < first && (isMarked || number * CLOSE_WITHIN_TIMES >= first));
  }

  #addWithParts(order: Order, pieces: readonly Piece[]): void {
    const first = pieces.findIndex(({ isNumber }) => isNumber);
    const last = pieces.findLastIndex(({ isNumber }) => isNumber);
    const width = pieces[last]?.length ?? 0;
    this.#add(pieces, { order, isWhole: true, width });
    if (first < 0 || pieces.length === 1 || pieces.length > MAX_PLAIN_PIECES) return;
    this.#add(pieces.slice(first), { order, isWhole: true, width });
    this.#add(pieces.slice(first, last + 1), { order, isWhole: true, width });
    if (first === last) return;
    // In 1001-2 and in 1001/2026, the first number is the one that counts up.
    const endsInSerial = !isYear(pieces[last]) && (width > 2 || isYear(pieces[first]));
    const serial = endsInSerial ? last : first;
    this.#add(pieces.slice(serial, serial + 1), { order, isWhole: false, width });
  }

  #add(pieces: readonly Piece[], spelling: Spelling): void {
    let node = this.#root;
    for (const { hash } of pieces) {
      node.next ??= new Map();
      const child = node.next.get(hash) ?? {};
      node.next.set(hash, child);
      node = child;
    }
    node.spellings ??= [];
    if (node !== this.#root && node.spellings.at(-1)?.order !== spelling.order) node.spellings.push(spelling);
  }
}

function numbersBefore({ first, last }: Series): [hash: string, number: number][] {
  const reach = Math.min(Math.max(last - first, EARLIER_NUMBERS.least), EARLIER_NUMBERS.most);
  const numbers = Array.from({ length: Math.min(first - 1, reach) }, (_, index) => first - 1 - index);
  return numbers.map((number) => [hashOf(String(number)), number]);
}

/** The last number in an order's number, without leading zeros. */
export const serialOf = ({ number }: Order): string => /0*(\d+)\D*$/.exec(number)?.[1] ?? '';

/** What a slip of the finger makes of a number: one wrong digit, or two that have changed places. */
export function slipsOf(digits: string): string[] {
  const slips = [...digits].flatMap((own, place) => {
    const [before, after] = [digits.slice(0, place), digits.slice(place + 1)];
    const swapped = before + after.slice(0, 1) + own + after.slice(1);
    return [swapped, ...[...'0123456789'].map((digit) => before + digit + after)];
  });
  return slips.filter((slip) => slip !== digits);
}
