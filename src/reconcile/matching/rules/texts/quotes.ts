// Which orders a payment's text quotes, and how plainly.
import { BANK, type Order, type Payment } from '../model.js';
import type { Numbering, Spelled, Spelling } from './numbering.js';
import {
  endsPostcode,
  followsLabelOfGroups,
  followsOrderWord,
  followsOtherLabel,
  isFirstGroup,
  isLeadingYear,
  isOtherNumber,
  isYear,
  mayBeOtherNumber,
} from './other-numbers.js';
import { type Piece, piecesOf } from './pieces.js';
import { AND_WORDS } from './vocabulary.js';

/**
 * `marked`: the text shows that this is an order's number, as "#1001", "order 1001" and "WC-1001" do.
 * `bare`: it is a number and no more. `doubtful`: it may well be part of something else, such as an address.
 */
const PLAINNESS = ['doubtful', 'bare', 'marked'] as const;
export type Plainness = (typeof PLAINNESS)[number];

export interface Quote {
  order: Order;
  plainness: Plainness;
  /** The number is complete, and written in one piece. */
  isWhole: boolean;
}

/** What a payment's text says of orders. */
export interface Reading {
  quotes: Quote[];
  /** The hash of each number that is marked as an order's, and is that of no order in the files. */
  unknown: string[];
  /** It quotes an order from before the first one in the files. */
  quotesEarlier: boolean;
}

/** So long a number is nothing else by chance. */
const TELLING_DIGITS = 7;
const MIN_BARE_DIGITS = 3;
/** Letters and digits that alternate more often than this are a random code. */
const MAX_GLUED_PIECES = 3;
/** A bare number that so many payments share is a year, the shop's own number or the like. */
const COMMON_FROM_PAYMENTS = 5;

/** Whether the pieces from `start` to `end` are only a part of a random code. */
function isInCode(pieces: readonly Piece[], start: number, end: number): boolean {
  let [from, to] = [start, end];
  while (from > 0 && pieces[from]?.gap === '' && start - from <= MAX_GLUED_PIECES) from--;
  while (pieces[to]?.gap === '' && to - end <= MAX_GLUED_PIECES) to++;
  const isEnclosed = from < start && to > end;
  return isEnclosed || (to - from > end - start + 1 && to - from > MAX_GLUED_PIECES);
}

/** Reads one text from its start to its end. */
class Reader {
  readonly reading: Reading = { quotes: [], unknown: [], quotesEarlier: false };
  readonly #pieces: readonly Piece[];
  readonly #numbering: Numbering;
  readonly #common: ReadonlySet<string>;
  /** The place after the last marked number. */
  #endOfMarked = -2;

  constructor(pieces: readonly Piece[], numbering: Numbering, common: ReadonlySet<string>) {
    this.#pieces = pieces;
    this.#numbering = numbering;
    this.#common = common;
    for (let place = 0; place < pieces.length; ) place = this.#readAt(place);
  }

  /** Gives the place at which to go on. */
  #readAt(start: number): number {
    const pieces = this.#pieces;
    const spelled = this.#numbering.spelledAt(pieces, start).filter(({ end }) => !isInCode(pieces, start, end));
    const seriesEnd = this.#numbering.endOfSeriesNumber(pieces, start) ?? start;
    const fullest = spelled.filter(({ end }) => end >= seriesEnd);
    for (const each of fullest) this.#addQuotes(start, each);

    if (fullest.length === 0 && seriesEnd > start) {
      if (!isInCode(pieces, start, seriesEnd)) this.#addUnknown(start, seriesEnd, this.#plainnessOf(start, seriesEnd));
      return seriesEnd;
    }
    if (fullest.length === 0 && pieces[start]?.isNumber && !isInCode(pieces, start, start + 1)) {
      this.#addUnknown(start, start + 1, this.#plainnessOf(start, start + 1));
    }
    // Numbers with only a space between them may each stand for themselves as well.
    const end = fullest.find(({ isJoined }) => !isJoined)?.end ?? start + 1;
    return pieces[start]?.isNumber && pieces[start + 1]?.gap === ' ' ? start + 1 : end;
  }

  #addQuotes(start: number, { spellings, end, isJoined }: Spelled): void {
    for (const spelling of spellings) {
      const asWritten = this.#plainnessOf(start, end, spelling);
      if (!asWritten) continue;
      // 1577 may be a part of WC-2026/1577, and also all of an earlier order's number in another series.
      const mayBeEarlier =
        !spellings.some(({ isWhole }) => isWhole) && !isJoined && this.#noteIfEarlier(start, end, asWritten);
      const plainness = mayBeEarlier ? 'doubtful' : asWritten;
      if (plainness === 'marked') this.#endOfMarked = end;
      this.reading.quotes.push({ order: spelling.order, plainness, isWhole: spelling.isWhole && !isJoined });
    }
  }

  #addUnknown(start: number, end: number, plainness: Plainness | undefined): void {
    const serial = this.#pieces[end - 1];
    if (!serial || !plainness || !this.#numbering.hasOrderLength(serial)) return;
    if (plainness === 'marked') this.reading.unknown.push(serial.hash);
    this.#noteIfEarlier(start, end, plainness);
  }

  #noteIfEarlier(start: number, end: number, plainness: Plainness): boolean {
    const written = this.#pieces.slice(start, end);
    const isEarlier = plainness !== 'doubtful' && this.#numbering.isEarlier(written, plainness === 'marked');
    this.reading.quotesEarlier ||= isEarlier;
    return isEarlier;
  }

  /** Nothing, if the pieces are something else than an order's number. */
  #plainnessOf(start: number, end: number, spelling?: Spelling): Plainness | undefined {
    const pieces = this.#pieces;
    const written = pieces.slice(start, end);
    const [first] = written as [Piece];
    if (!first.isNumber) {
      if (endsPostcode(pieces, start)) return 'doubtful';
      return written.length > 1 || first.length >= TELLING_DIGITS ? 'marked' : undefined;
    }
    if (followsOtherLabel(pieces, start)) return undefined;
    const isAlone = written.length === 1;
    const isPart = isAlone && this.#beginsOtherNumber(start);
    if (first.gap.endsWith('#') || followsOrderWord(pieces, start)) return isPart ? 'doubtful' : 'marked';
    const length = written.reduce((sum, piece) => sum + piece.length, 0);
    if (length < MIN_BARE_DIGITS || isOtherNumber(pieces, start)) return undefined;
    if (pieces.length === written.length) return 'marked';

    if (isPart) return 'doubtful';
    if (isAlone && (this.#common.has(first.hash) || (isYear(first) && !spelling))) return 'doubtful';
    const hasOwnZeros = isAlone && first.length > first.digits && first.length === spelling?.width;
    if (hasOwnZeros || this.#continuesList(start)) return 'marked';
    if (mayBeOtherNumber(pieces, start)) return 'doubtful';
    return spelling?.isWhole && first.digits >= TELLING_DIGITS ? 'marked' : 'bare';
  }

  /** As in "invoice 2026-17", "receipt #1042-5566" and "account #1042", but not in "orders 1001/1002". */
  #beginsOtherNumber(start: number): boolean {
    const pieces = this.#pieces;
    if (isLeadingYear(pieces, start) || followsLabelOfGroups(pieces, start)) return true;
    return isFirstGroup(pieces, start) && this.#numbering.spelledAt(pieces, start + 1).length === 0;
  }

  /** As 1002 does in "orders 1001 and 1002". */
  #continuesList(start: number): boolean {
    if (start === this.#endOfMarked) return /[,+&]/.test(this.#pieces[start]?.gap ?? '');
    return start === this.#endOfMarked + 1 && AND_WORDS.has(this.#pieces[start - 1]?.hash ?? '');
  }
}

const rankOf = ({ plainness, isWhole }: Quote): number => 2 * PLAINNESS.indexOf(plainness) + Number(isWhole);

/** Each order once, by its plainest quote. */
function plainest(quotes: Quote[]): Quote[] {
  if (quotes.length < 2) return quotes;
  const plainestLast = quotes.toSorted((one, other) => rankOf(one) - rankOf(other));
  return [...new Map(plainestLast.map((quote) => [quote.order, quote])).values()];
}

/** A statement may give the payer's name again at the end of the text. */
function textOf({ text, name, gateway }: Payment): Piece[] {
  const pieces = piecesOf(text);
  const words = gateway === BANK ? piecesOf(name) : [];
  const endsInName = words.every(({ hash }, index) => hash === pieces[pieces.length - words.length + index]?.hash);
  return endsInName ? pieces.slice(0, pieces.length - words.length) : pieces;
}

function commonNumbers(texts: readonly Piece[][]): Set<string> {
  const payments = new Map<string, number>();
  for (const pieces of texts) {
    const numbers = new Set(pieces.filter(({ isNumber }) => isNumber).map(({ hash }) => hash));
    for (const hash of numbers) payments.set(hash, (payments.get(hash) ?? 0) + 1);
  }
  return new Set([...payments.keys()].filter((hash) => (payments.get(hash) ?? 0) >= COMMON_FROM_PAYMENTS));
}

export function readTexts(payments: readonly Payment[], numbering: Numbering): Map<Payment, Reading> {
  const texts = payments.map(textOf);
  const common = commonNumbers(texts);
  return new Map(
    payments.map((payment, index) => {
      const { reading } = new Reader(texts[index] ?? [], numbering, common);
      reading.quotes = plainest(reading.quotes);
      return [payment, reading];
    }),
  );
}
