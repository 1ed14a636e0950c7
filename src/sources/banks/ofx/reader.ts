import type { Collector } from '../collector.js';
import type { Reader } from '../model.js';
import { currencyCode, leadingDay } from '../values.js';
import { Tags } from './tags.js';
import { ofxAmount, readTransaction, type Values } from './transaction.js';

const STATEMENTS = new Set(['STMTRS', 'CCSTMTRS', 'INVSTMTRS']);
const STATEMENT_VALUES = new Set(['CURDEF', 'ACCTID', 'DTSTART', 'DTEND']);
const BALANCE_VALUES = new Set(['BALAMT', 'DTASOF']);
/** These hold other tags, and matter only by being there. */
const TRANSACTION_MARKS = new Set(['CURRENCY', 'ORIGCURRENCY']);
/** A transaction whose closing tag is missing ends where one of these opens or closes. */
const ENDS_TRANSACTION = new Set(['STMTTRN', 'STMTTRNP', 'BANKTRANLIST', 'INVBANKTRAN', 'LEDGERBAL', ...STATEMENTS]);

/** The standard has about forty. */
const MAX_TRANSACTION_TAGS = 200;

interface OpenStatement extends Values {
  hasNegativeAmount: boolean;
  firstPositiveDebit: number | undefined;
}

/** Reads the bank and card statements of an OFX or QFX file. Pending transactions have a tag of their own, which is not read. */
export class OfxReader implements Reader {
  readonly #collector: Collector;
  readonly #tags: Tags;
  #statement: OpenStatement | undefined;
  #transaction: (Values & { length: number }) | undefined;
  #isInBalance = false;
  #isWhole = false;

  constructor(collector: Collector) {
    this.#collector = collector;
    this.#tags = new Tags(collector, {
      open: (name, text, line) => this.#opened(name, text, line),
      close: (name) => this.#closed(name),
    });
  }

  write(text: string): void {
    this.#tags.write(text);
  }

  end(): void {
    if (!this.#isWhole) throw this.#collector.cutShort(this.#tags.line);
  }

  #opened(name: string, text: string, line: number): void {
    this.#isWhole = false;
    if (ENDS_TRANSACTION.has(name)) this.#endTransaction();
    if (this.#transaction) {
      this.#addToTransaction(this.#transaction, name, text);
    } else if (STATEMENTS.has(name)) {
      this.#endStatement();
      this.#statement = { line, values: new Map(), hasNegativeAmount: false, firstPositiveDebit: undefined };
      if (name === 'INVSTMTRS') this.#collector.notice('read only the cash transfers of an investment account', line);
    } else if (name === 'STMTTRN') {
      this.#transaction = { line, values: new Map(), length: 0 };
    } else if (name === 'SEVERITY' && text.toUpperCase() === 'ERROR') {
      this.#collector.notice('the bank reports an error in this file, so an account may be missing', line);
    } else if (name.endsWith('BAL') || name === 'BALLIST') {
      this.#isInBalance = name === 'LEDGERBAL';
    } else if (text !== '' && (this.#isInBalance ? BALANCE_VALUES : STATEMENT_VALUES).has(name)) {
      if (!this.#statement?.values.has(name)) this.#statement?.values.set(name, text);
    }
  }

  #addToTransaction(transaction: Values & { length: number }, name: string, text: string): void {
    const { values, line } = transaction;
    if ((text === '' && !TRANSACTION_MARKS.has(name)) || (values.has(name) && name !== 'MEMO')) return;
    values.set(name, values.has(name) ? `${values.get(name)} ${text}` : text);
    transaction.length += text.length;
    this.#collector.checkLimit(values.size, MAX_TRANSACTION_TAGS, 'tags', line);
    this.#collector.checkLength(transaction.length, line);
  }

  #closed(name: string): void {
    if (ENDS_TRANSACTION.has(name) || name === 'OFX') this.#endTransaction();
    if (STATEMENTS.has(name) || name === 'OFX') this.#endStatement();
    if (name === 'LEDGERBAL') this.#isInBalance = false;
    if (name === 'OFX') this.#isWhole = true;
  }

  #endTransaction(): void {
    const [transaction, statement] = [this.#transaction, this.#statement];
    this.#transaction = undefined;
    // Some banks write an empty transaction for a period without any.
    if (!transaction || transaction.values.size === 0) return;
    if (!statement) throw this.#collector.refusal(transaction.line, 'this transaction is in no statement');
    const line = readTransaction(this.#collector, transaction, statement);
    const type = transaction.values.get('TRNTYPE')?.toUpperCase();
    if (line.amountMinor < 0n && type !== 'CREDIT') statement.hasNegativeAmount = true;
    if (line.amountMinor > 0n && type === 'DEBIT') statement.firstPositiveDebit ??= line.fileLine;
    this.#collector.addLine(line);
  }

  #endStatement(): void {
    if (!this.#statement) return;
    const { line, values, hasNegativeAmount, firstPositiveDebit } = this.#statement;
    this.#statement = undefined;
    this.#isInBalance = false;
    // The sign decides, as the standard says, but only in a statement that shows that it signs its debits.
    if (firstPositiveDebit !== undefined && !hasNegativeAmount) {
      const problem =
        'this DEBIT is positive, and no debit of the statement is negative, so its signs cannot be trusted';
      throw this.#collector.refusal(
        firstPositiveDebit,
        problem,
        'Download the statement in another format, such as CSV.',
      );
    }
    const currency = currencyCode(values.get('CURDEF'));
    const balance = currency === undefined ? undefined : ofxAmount(values.get('BALAMT'), currency);
    this.#collector.endStatement({
      fileLine: line,
      kind: 'final',
      account: values.get('ACCTID') ?? null,
      currency: currency ?? null,
      number: null,
      opening: null,
      closing: balance === undefined ? null : { amountMinor: balance, day: leadingDay(values.get('DTASOF')) ?? null },
      from: leadingDay(values.get('DTSTART')),
      to: leadingDay(values.get('DTEND')),
    });
  }
}
