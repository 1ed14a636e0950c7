import { SaxesParser, type SaxesTagPlain } from 'saxes';
import type { Collector } from '../collector.js';
import type { Reader, Statement } from '../model.js';
import type { Element } from './element.js';
import { type Account, addEntry, type Payment, readPayment } from './entry.js';
import { accountOf, endStatement } from './statement.js';

/** Real statements nest about 14 deep. */
const MAX_DEPTH = 64;
/** In memory at once: a statement's head, one entry and one of its payments. */
const MAX_ELEMENTS = 100_000;
/** The text of one entry, which may book a whole run of direct debits. */
const MAX_HELD_CHARACTERS = 64 << 20;
const MAX_PAYMENTS = 250_000;

const KINDS = new Map<string, Statement['kind']>([
  ['Stmt', 'final'],
  ['Rpt', 'interim'],
  ['Ntfctn', 'notification'],
]);

/** An element that is read and let go when it closes, with what was held when it opened. */
interface Part {
  element: Element;
  line: number;
  elements: number;
  characters: number;
}

/** Reads camt.052, 053 and 054 in any version. saxes expands no entity that a file declares, and fetches nothing. */
export class CamtReader implements Reader {
  readonly #collector: Collector;
  readonly #parser = new SaxesParser({ xmlns: false, position: true });
  readonly #open: Element[] = [];
  #statement: (Part & { kind: Statement['kind']; account?: Account }) | undefined;
  #entry: (Part & { payments: Payment[] }) | undefined;
  #payment: Part | undefined;
  #elements = 0;
  #characters = 0;
  #written = 0;
  #lastTagAt = 0;
  #blankStart = '';
  #blankLines = 0;

  constructor(collector: Collector) {
    this.#collector = collector;
    this.#parser.on('opentag', (tag) => this.#opened(tag));
    this.#parser.on('closetag', () => this.#closed());
    this.#parser.on('text', (text) => this.#addText(text));
    this.#parser.on('cdata', (text) => this.#addText(text));
    this.#parser.on('doctype', () => {
      throw collector.declaresEntities(this.#line);
    });
    this.#parser.on('error', ({ message }) => {
      // What follows a second colon is the file's own text.
      const cause = message.replace(/^\d+:\d+: /, '').replace(/[:.].*/s, '');
      throw collector.refusal(this.#line, `its XML is damaged: ${cause}`);
    });
  }

  write(text: string): void {
    const content = this.#written > 0 ? text : this.#withoutBlankStart(text);
    this.#parser.write(content);
    this.#written += content.length;
    this.#collector.checkLength(this.#written - this.#lastTagAt, this.#line);
  }

  end(): void {
    if (this.#open.length > 0) throw this.#collector.cutShort(this.#line);
    this.#parser.close();
  }

  /** XML allows nothing before its declaration, but downloads have blank lines there. */
  #withoutBlankStart(text: string): string {
    const content = text.trimStart();
    this.#blankStart += text.slice(0, text.length - content.length);
    this.#blankLines = this.#blankStart.split(/\r\n?|\n/).length - 1;
    return content;
  }

  get #line(): number {
    return this.#parser.line + this.#blankLines;
  }

  #opened({ name: fullName, attributes }: SaxesTagPlain): void {
    const name = fullName.slice(fullName.indexOf(':') + 1);
    const element: Element = { name, text: '', currency: attributes.Ccy, children: [] };
    const parent = this.#open.at(-1);
    this.#lastTagAt = this.#parser.position;
    this.#collector.checkLimit(this.#open.push(element), MAX_DEPTH, 'levels of nesting', this.#line);

    if (!this.#statement) {
      const kind = KINDS.get(name);
      if (kind && parent?.name.startsWith('BkToCstmr')) this.#statement = { ...this.#part(element), kind };
    } else if (name === 'Ntry' && parent === this.#statement.element) {
      this.#entry = { ...this.#part(element), payments: [] };
    } else if (name === 'TxDtls' && this.#entry && !this.#payment) {
      this.#payment = this.#part(element);
    } else {
      this.#collector.checkLimit(++this.#elements, MAX_ELEMENTS, 'elements', this.#line);
      parent?.children.push(element);
    }
  }

  #part(element: Element): Part {
    return { element, line: this.#line, elements: this.#elements, characters: this.#characters };
  }

  #addText(text: string): void {
    const element = this.#open.at(-1);
    // Only leaves have text. The rest is indentation, of which a statement has some for each entry.
    if (!element || !this.#statement || element.children.length > 0) return;
    element.text += text;
    this.#characters += text.length;
    this.#collector.checkLimit(this.#characters, MAX_HELD_CHARACTERS, 'characters', this.#line);
  }

  #closed(): void {
    const element = this.#open.pop();
    const [statement, entry, payment] = [this.#statement, this.#entry, this.#payment];
    if (!statement) return;
    if (entry && payment && element === payment.element) {
      const count = entry.payments.push(readPayment(payment.element, entry.element));
      this.#collector.checkLimit(count, MAX_PAYMENTS, 'payments', entry.line);
      this.#elements = payment.elements;
      this.#payment = undefined;
    } else if (entry && element === entry.element) {
      statement.account ??= accountOf(statement.element);
      addEntry(this.#collector, statement.account, {
        entry: entry.element,
        payments: entry.payments,
        line: entry.line,
      });
      this.#release(entry);
      this.#entry = undefined;
    } else if (element === statement.element) {
      endStatement(this.#collector, statement.element, statement.kind, statement.line);
      this.#release(statement);
      this.#statement = undefined;
    }
  }

  #release({ elements, characters }: Part): void {
    this.#elements = elements;
    this.#characters = characters;
  }
}
