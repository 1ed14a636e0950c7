import { InputError } from '../../core/errors.js';
import { type Words, words } from '../../core/phrases.js';
import { mappingOf } from '../../files/mapping/option.js';
import type { BankLine, Day, Statement, StatementPart } from './model.js';
import { NO_CURRENCY } from './relations.js';

/** The most characters in one line, field or record. Real ones have a few hundred. */
const MAX_RECORD_LENGTH = 2 << 20;

const EXPORT_AGAIN = 'Download the statement from the bank again, and give the file without editing it.';

export interface StatementEnd extends Omit<Statement, 'position' | 'period'> {
  /** What the file says of its period. Its lines can widen it. */
  from: Day | null | undefined;
  to: Day | null | undefined;
}

/** Gathers what a reader finds in one file, and words its refusals. */
export class Collector {
  readonly #file: string;
  readonly #fallbackCurrency: string | undefined;
  readonly #notices = new Map<string, { count: number; firstLine: number }>();
  #lines: BankLine[] = [];
  #statements: Statement[] = [];
  #position = 1;
  /** What the lines of the current statement have shown. */
  #seen: { first: Day; last: Day; currency: string } | undefined;

  constructor(file: string, fallbackCurrency: string | undefined) {
    this.#file = file;
    this.#fallbackCurrency = fallbackCurrency;
  }

  /** The position of the statement that is being read. */
  get position(): number {
    return this.#position;
  }

  addLine(line: BankLine): void {
    this.#lines.push(line);
    this.#seen ??= { first: line.bookedOn, last: line.bookedOn, currency: line.currency };
    if (line.bookedOn < this.#seen.first) this.#seen.first = line.bookedOn;
    if (line.bookedOn > this.#seen.last) this.#seen.last = line.bookedOn;
  }

  endStatement({ from, to, ...statement }: StatementEnd): void {
    const days = [from, to, this.#seen?.first, this.#seen?.last].filter((day) => typeof day === 'string').sort();
    const first = days[0];
    // `from` is the day after an opening balance in some formats, so it may lie past the end.
    const last = [to, this.#seen?.last].filter(Boolean).sort().at(-1) ?? first;
    this.#statements.push({
      ...statement,
      position: this.#position++,
      currency: statement.currency ?? this.#seen?.currency ?? null,
      // A notification lists chosen lines, so it says nothing of the others on their days.
      period: first && last && statement.kind !== 'notification' ? { from: first, to: last } : null,
    });
    this.#seen = undefined;
  }

  /** Each message is given once for a file, so it must quote nothing from it. */
  notice(message: string, line: number): void {
    const notice = this.#notices.get(message) ?? { count: 0, firstLine: line };
    notice.count++;
    this.#notices.set(message, notice);
  }

  /** The currency of a line for which the file names none. */
  assumedCurrency(line: number): string {
    if (this.#fallbackCurrency === undefined) {
      const remedy = words`Name it, as in ${mappingOf('bank', 'currency:=EUR')}.`;
      throw this.refusal(line, 'the statement names no currency', remedy);
    }
    const taken = this.#fallbackCurrency === NO_CURRENCY ? "the job's currency" : this.#fallbackCurrency;
    this.notice(`took ${taken} for a line that names no currency`, line);
    return this.#fallbackCurrency;
  }

  /** Hands over what was found since the last call. */
  take(): StatementPart {
    const part = { lines: this.#lines, statements: this.#statements, notices: [] };
    [this.#lines, this.#statements] = [[], []];
    return part;
  }

  takeLast(): StatementPart {
    const notices = [...this.#notices].map(([message, { count, firstLine }]) =>
      count === 1 ? `${message} (line ${firstLine})` : `${message} (${count} times, first on line ${firstLine})`,
    );
    return { ...this.take(), notices };
  }

  /** `problem` must quote no text of the file, which may name a customer. */
  refusal(line: number | undefined, problem: string, remedy: Words = EXPORT_AGAIN): InputError {
    return new InputError({ code: 'bad_statement', at: { file: this.#file, line }, problem, remedy });
  }

  unreadable(line: number, what: string): never {
    throw this.refusal(line, `${what} is missing or cannot be read`);
  }

  cutShort(line: number): InputError {
    return this.refusal(line, 'the file is cut short: a statement in it has no end');
  }

  declaresEntities(line: number): InputError {
    return this.refusal(line, 'it has a document type declaration, which no statement needs and daybook never follows');
  }

  checkLimit(size: number, limit: number, unit: string, line: number): void {
    if (size <= limit) return;
    throw new InputError({
      code: 'past_limit',
      at: { file: this.#file, line },
      problem: `this record has more ${unit} than the limit of ${limit}`,
      remedy: EXPORT_AGAIN,
    });
  }

  checkLength(length: number, line: number): void {
    this.checkLimit(length, MAX_RECORD_LENGTH, 'characters', line);
  }
}
