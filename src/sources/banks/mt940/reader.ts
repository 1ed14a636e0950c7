import type { LineReader } from '../by-lines.js';
import type { Collector } from '../collector.js';
import type { Balance, Day } from '../model.js';
import { dayAfter, minorUnits, shortDay } from '../values.js';
import { addEntry, type Entry } from './entry.js';
import { type Field, Fields } from './fields.js';

const BALANCE = /^([CD])(\d{6})([A-Z]{3})?(-?[\d,.]+)/;

interface OpenStatement {
  fileLine: number;
  account: string | null;
  currency: string | undefined;
  number: string | null;
  opening: Balance | null;
  closing: Balance | null;
  /** The day of an MT942. */
  reportedOn: Day | undefined;
  hasEntries: boolean;
}

/** Reads MT940 statements and MT942 interim reports, with or without SWIFT's envelope. */
export class Mt940Reader implements LineReader {
  readonly #collector: Collector;
  readonly #fields: Fields;
  #statement: OpenStatement | undefined;
  #entry: Entry | undefined;
  #lastTag = '';

  constructor(collector: Collector) {
    this.#collector = collector;
    this.#fields = new Fields(collector, (field) => this.#read(field));
  }

  line(text: string, number: number): void {
    this.#fields.line(text, number);
  }

  end(lastLine: number): void {
    this.#fields.end();
    const statement = this.#statement;
    const lacksEnd = statement && !statement.closing && (statement.opening || statement.account === null);
    if (lacksEnd && this.#lastTag !== '-') throw this.#collector.cutShort(lastLine);
    this.#endEntry();
    this.#endStatement();
  }

  #read(field: Field): void {
    const { tag, lines } = field;
    this.#lastTag = tag;
    if (tag === '86' || tag === 'NS') {
      this.#addText(field);
      return;
    }
    this.#endEntry();
    if (tag === '-') return;

    const statement = this.#statementOf(field);
    const value = (lines[0] ?? '').trim();
    switch (tag.slice(0, 2)) {
      case '25':
        statement.account = value;
        statement.currency = /[\d/ ]([A-Z]{3})$/.exec(value)?.[1];
        break;
      case '28':
        statement.number = value;
        break;
      case '34':
        statement.currency = /^[A-Z]{3}/.exec(value)?.[0] ?? statement.currency;
        break;
      case '13':
        statement.reportedOn = shortDay(value.slice(0, 6));
        break;
      case '60':
        statement.opening = this.#balance(statement, field);
        break;
      case '61':
        statement.hasEntries = true;
        this.#entry = { field, narrative: [], notes: [], length: 0 };
        break;
      case '62':
        statement.closing = this.#balance(statement, field);
        break;
    }
  }

  /** Text that follows no entry is about the whole statement, and is not needed. */
  #addText({ tag, lines }: Field): void {
    const entry = this.#entry;
    if (!entry) return;
    for (const line of lines) {
      (tag === '86' ? entry.narrative : entry.notes).push(line);
      entry.length += line.length + 1;
    }
    this.#collector.checkLength(entry.length, entry.field.fileLine);
  }

  /** Not every bank ends a message, or begins each with `:20:`, so a repeated account or opening begins one too. */
  #statementOf({ tag, fileLine }: Field): OpenStatement {
    const current = this.#statement;
    const isNextPage = tag.startsWith('60') && (current?.opening || current?.hasEntries);
    const isNew = tag === '20' || (tag.startsWith('25') && current?.account !== null);
    if (current && !isNew && !isNextPage) return current;
    this.#endStatement();
    this.#statement = {
      fileLine,
      account: isNextPage ? current.account : null,
      currency: isNextPage ? current.currency : undefined,
      number: null,
      opening: null,
      closing: null,
      reportedOn: undefined,
      hasEntries: false,
    };
    return this.#statement;
  }

  #balance(statement: OpenStatement, { lines, fileLine }: Field): Balance {
    const written = (line: string | undefined): string => (line ?? '').replaceAll(' ', '');
    const parts = BALANCE.exec(written(lines[0])) ?? BALANCE.exec(written(lines.join('')));
    const [, mark, date = '', stated, amount = ''] = parts ?? this.#collector.unreadable(fileLine, 'this balance');
    const currency = stated ?? statement.currency ?? this.#collector.assumedCurrency(fileLine);
    if (statement.opening && currency !== statement.currency) {
      throw this.#collector.refusal(fileLine, 'this statement closes in another currency than it opens in');
    }
    statement.currency = currency;
    const size = minorUnits(amount, currency) ?? this.#collector.unreadable(fileLine, 'this balance');
    return { amountMinor: mark === 'D' && size > 0n ? -size : size, day: shortDay(date) ?? null };
  }

  #endEntry(): void {
    if (this.#entry && this.#statement) addEntry(this.#collector, this.#entry, this.#statement);
    this.#entry = undefined;
  }

  #endStatement(): void {
    if (!this.#statement) return;
    const { fileLine, account, currency, number, opening, closing, reportedOn, hasEntries } = this.#statement;
    if (account === null && !hasEntries && !opening) return;
    this.#collector.endStatement({
      fileLine,
      kind: opening || closing ? 'final' : 'interim',
      account,
      currency: currency ?? null,
      number,
      opening,
      closing,
      // Most banks date the opening balance on the last day of the statement before.
      from: opening?.day && dayAfter(opening.day),
      to: closing?.day ?? reportedOn,
    });
  }
}
