import type { LineReader } from '../by-lines.js';
import type { Collector } from '../collector.js';
import { describe, joinPieces, unlessPlaceholder } from '../description.js';
import type { Balance, Day } from '../model.js';
import { currencyCode, minorUnits, shortDay, wholeNumber } from '../values.js';
import { type BaiRecord, Records } from './records.js';
import { CLOSING_LEDGER, isInformation, isReversal, OPENING_LEDGER, signOf } from './type-codes.js';

const GROUP_STATUS = { deletion: '2', correction: '3', test: '4' };
const INTERIM_MODIFIERS = ['1', '3'];

/** Labels that banks put in a text before the payer's name, the payee's name and the end-to-end id. */
const PAYER = /^\s*(?:DBNM:|ORIG CO NAME ?[:=]|ORG=)(.*)/;
const PAYEE = /^\s*(?:CRNM:|BNF=)(.*)/;
const END_TO_END_ID = /^\s*EREF:(.*)/;

interface Group {
  day: Day;
  currency: string;
  isInterim: boolean;
  isTest: boolean;
}

interface Account {
  group: Group;
  fileLine: number;
  id: string;
  currency: string;
  balances: Map<string, Balance>;
  /** The sum of all its amounts, which its trailer repeats. */
  controlTotal: bigint;
}

/** Amounts are in minor units, but a few banks write the point. */
const amountOf = (text: string, currency: string): bigint | undefined =>
  text.includes('.') ? minorUnits(text, currency) : wholeNumber(text);

/** Reads the funds type, and the fields that it brings. Only one kind has a value date. */
function readAvailability(record: BaiRecord): Day | undefined {
  const type = record.next().toUpperCase();
  if (type === 'S') record.skip(3);
  if (type === 'D') record.skip(2 * Number(record.next()));
  if (type !== 'V') return undefined;
  const day = shortDay(record.next());
  record.skip(1);
  return day;
}

/** Reads BAI2. Each account of each group is one statement, of one day. */
export class Bai2Reader implements LineReader {
  readonly #collector: Collector;
  readonly #records: Records;
  #fileNumber: string | null = null;
  #group: Group | undefined;
  #account: Account | undefined;
  #lastCode = '';

  constructor(collector: Collector) {
    this.#collector = collector;
    this.#records = new Records(collector, (record) => this.#read(record));
  }

  line(text: string, number: number): void {
    this.#records.line(text, number);
  }

  end(lastLine: number): void {
    this.#records.end();
    if (this.#lastCode !== '99') throw this.#collector.cutShort(lastLine);
  }

  #read(record: BaiRecord): void {
    const { code } = record;
    this.#lastCode = code;
    if (code === '16') {
      this.#addTransaction(record);
      return;
    }
    const controlTotal = code === '49' ? wholeNumber(record.next()) : undefined;
    if (controlTotal !== undefined && this.#account && controlTotal !== this.#account.controlTotal) {
      this.#collector.notice("an account's amounts do not add up to the control total in its trailer", record.fileLine);
    }
    this.#endAccount();
    if (code === '01') this.#readFileHeader(record);
    if (code === '02') this.#group = this.#readGroup(record);
    if (code === '03') this.#account = this.#readAccount(record);
    if (code === '98' || code === '99') this.#group = undefined;
  }

  #readFileHeader(record: BaiRecord): void {
    record.skip(4);
    this.#fileNumber = record.next() || null;
    this.#records.width = Number(record.next()) || this.#records.width;
  }

  #readGroup(record: BaiRecord): Group {
    const line = record.fileLine;
    record.skip(2);
    const [status, date, _time, currency, modifier] = Array.from({ length: 5 }, () => record.next());
    if (status === GROUP_STATUS.deletion) {
      const remedy = 'Leave out this file, and the one that it withdraws.';
      throw this.#collector.refusal(line, 'this group withdraws what an earlier file said', remedy);
    }
    if (status === GROUP_STATUS.correction) this.#collector.notice('a group replaces one in an earlier file', line);
    if (status === GROUP_STATUS.test) this.#collector.notice('left out a group that is marked as a test', line);
    return {
      day: shortDay(date ?? '') ?? this.#collector.unreadable(line, "the group's date"),
      currency: currencyCode(currency) ?? 'USD',
      isInterim: INTERIM_MODIFIERS.includes(modifier ?? ''),
      isTest: status === GROUP_STATUS.test,
    };
  }

  #readAccount(record: BaiRecord): Account {
    const { fileLine } = record;
    const group = this.#group ?? this.#collector.unreadable(fileLine, "this account's group header");
    const id = record.next();
    const currency = currencyCode(record.next()) ?? group.currency;
    const account: Account = { group, fileLine, id, currency, balances: new Map(), controlTotal: 0n };
    while (record.hasMore) {
      const type = record.next();
      // Banks leave spare commas between the summaries, above all before a continuation.
      if (!/^\d{3}$/.test(type)) continue;
      const amountMinor = amountOf(record.next(), currency);
      record.skip(1);
      readAvailability(record);
      if (amountMinor === undefined) continue;
      account.balances.set(type, { amountMinor, day: group.day });
      account.controlTotal += amountMinor;
    }
    return account;
  }

  #addTransaction(record: BaiRecord): void {
    const collector = this.#collector;
    const line = record.fileLine;
    const account = this.#account ?? collector.unreadable(line, "this transaction's account record");
    const [type, amount] = [Number(record.next()), record.next()];
    const size = amountOf(amount, account.currency);
    account.controlTotal += size ?? 0n;
    if (isInformation(type) || account.group.isTest) return;
    const sign = signOf(type);
    if (sign === undefined) {
      const remedy = 'Download the statement in another format, such as camt.053 or CSV.';
      throw collector.refusal(line, "this transaction's type code is neither a credit's nor a debit's", remedy);
    }
    if (size === undefined) throw collector.refusal(line, "this transaction's amount is missing or cannot be read");
    // The code gives the direction, so a sign could as well confirm it as turn it around.
    if (size < 0n) throw collector.refusal(line, "this transaction's amount is negative, which BAI2 does not allow");

    const valueOn = readAvailability(record);
    const [banksReference, customersReference] = [record.next(), record.next()];
    const pieces = record.rest();
    const labelled = (label: RegExp): string | undefined =>
      pieces.map(({ text }) => label.exec(text)?.[1]).find((value) => value !== undefined);
    const references = [customersReference, labelled(END_TO_END_ID)];
    collector.addLine({
      statement: collector.position,
      fileLine: line,
      account: account.id,
      id: unlessPlaceholder(banksReference),
      bookedOn: account.group.day,
      valueOn: valueOn ?? null,
      currency: account.currency,
      amountMinor: sign * size,
      isReversal: isReversal(type),
      batch: [],
      ...describe([joinPieces(pieces)], labelled(sign > 0n ? PAYER : PAYEE), references),
    });
  }

  #endAccount(): void {
    const account = this.#account;
    this.#account = undefined;
    if (!account || account.group.isTest) return;
    const { group, balances } = account;
    this.#collector.endStatement({
      fileLine: account.fileLine,
      kind: group.isInterim ? 'interim' : 'final',
      account: account.id,
      currency: account.currency,
      number: this.#fileNumber,
      opening: balances.get(OPENING_LEDGER) ?? null,
      closing: balances.get(CLOSING_LEDGER) ?? null,
      from: group.day,
      to: group.day,
    });
  }
}
