import { checkColumnCount, inMib, lineTooLong, MAX_LINE_BYTES, pastLimit } from '../limits.js';
import type { PlainFractions } from '../model.js';
import { csvCell } from '../records.js';
import { isAmbiguous, isPlainFraction } from '../values/numbers.js';
import { withoutPadding } from '../values/text.js';
import type { XmlVisitor } from './archive.js';
import { columnIndex, numberText } from './cells.js';
import type { Book, Sheet } from './parts.js';
import { TextCollector } from './text-collector.js';

const MAX_SHEET_ROWS = 1 << 24;
/** Many cells can share one long text, so one chunk of XML could give more text than memory holds. */
const MAX_TEXT_OF_A_CHUNK = 64 << 20;

/** Stands for a formula whose result the workbook does not hold, as `#N/A` stands for one that failed. */
const NOT_CALCULATED = '#FORMULA NOT CALCULATED!';

/** Turns a sheet into CSV with one record for each of its rows, so that one reader serves both formats. */
export class SheetAsCsv implements XmlVisitor {
  /** Columns in which some number was typed as text, with a point or comma that could mean either thing. */
  readonly columnsWithTypedNumbers = new Set<number>();
  /** By column. */
  readonly fractions: PlainFractions[] = [];
  rowsWritten = 0;
  readonly #book: Book;
  readonly #sheet: Sheet;
  readonly #collector = new TextCollector();
  #output = '';
  #cells: string[] = [];
  #rowLength = 0;
  #column = -1;
  #cell: Record<string, string> = {};
  #hasFormula = false;

  constructor(book: Book, sheet: Sheet) {
    this.#book = book;
    this.#sheet = sheet;
  }

  async *chunks(): AsyncGenerator<string> {
    for await (const _ of this.#book.archive.stream(this.#sheet.part, this)) {
      if (this.#output !== '') yield this.#output;
      this.#output = '';
    }
  }

  open(element: string, attributes: Record<string, string>): void {
    this.#collector.open(element);
    if (element === 'c') {
      this.#column = attributes.r ? columnIndex(attributes.r) : this.#column + 1;
      this.#cell = attributes;
      this.#hasFormula = false;
    } else if (element === 'f') {
      this.#hasFormula = true;
    } else if (element === 'row' && attributes.r) {
      const skipped = Number(attributes.r) - this.rowsWritten - 1;
      if (!(skipped >= 0 && this.rowsWritten + skipped < MAX_SHEET_ROWS)) throw new Error('its rows are misnumbered');
      this.#output += '\n'.repeat(skipped);
      this.rowsWritten += skipped;
    }
  }

  text(text: string): void {
    this.#collector.text(text);
  }

  close(element: string): void {
    this.#collector.close(element);
    if (element === 'c') this.#keep(this.#shown(this.#collector.take()));
    if (element !== 'row') return;
    this.#output += `${this.#cells.join(',')}\n`;
    this.rowsWritten += 1;
    this.#cells = [];
    this.#rowLength = 0;
    this.#column = -1;
  }

  #shown(stored: string): string {
    const { t: type = 'n', s: style = '0' } = this.#cell;
    if (stored === '' && this.#hasFormula && type !== 'str') return NOT_CALCULATED;
    if (stored === '') return '';
    if (type === 'b') return stored === '0' || stored === 'false' ? 'FALSE' : 'TRUE';
    if (type === 'n') {
      const number = numberText(stored, this.#book.displays[Number(style)] ?? 'number', this.#book.countsFrom1904);
      if (number.includes('.')) this.#fractionsHere().hasStored = true;
      return number;
    }
    const text = type === 's' ? this.#book.sharedTexts.at(Number(stored)) : stored;
    if (/\d[.,]\d/.test(text)) this.#noteTyped(withoutPadding(text));
    return text;
  }

  #fractionsHere(): PlainFractions {
    const fractions = this.fractions[this.#column] ?? { hasStored: false, typed: [] };
    this.fractions[this.#column] = fractions;
    return fractions;
  }

  #noteTyped(text: string): void {
    this.columnsWithTypedNumbers.add(this.#column);
    if (!isPlainFraction(text)) return;
    const { typed } = this.#fractionsHere();
    if (!typed.some((other) => isAmbiguous(other) === isAmbiguous(text))) typed.push(text);
  }

  #keep(text: string): void {
    if (text === '') return;
    const at = { file: this.#book.archive.file.name, line: this.rowsWritten + 1 };
    checkColumnCount(this.#column + 1, at);
    this.#rowLength += text.length;
    if (this.#rowLength > MAX_LINE_BYTES) throw lineTooLong(at);
    if (this.#output.length > MAX_TEXT_OF_A_CHUNK) {
      throw pastLimit(
        at,
        `its rows repeat long texts, more than ${inMib(MAX_TEXT_OF_A_CHUNK)} at a stretch`,
        'Save it as CSV.',
      );
    }
    this.#cells[this.#column] = csvCell(text);
  }
}
