import type { Collector } from '../collector.js';

export interface TagVisitor {
  /** `text` is what stands between the tag and the next. It is empty for a tag that holds others. */
  open(name: string, text: string, line: number): void;
  close(name: string): void;
}

/** A tag, or the start of something that runs to a mark of its own. Any other `<` is text, as in a careless memo. */
const MARKUP =
  /<(?:(\/?)([A-Za-z][\w.]{0,63})(?:\s{1,64}xmlns[^<>]{0,512})?\s{0,64}\/?>|(!\[CDATA\[|!--|!DOCTYPE|!ENTITY))/g;
const ENDS: Readonly<Record<string, string>> = { '![CDATA[': ']]>', '!--': '-->' };

const ESCAPE = /&(?:(amp|lt|gt|quot|apos|nbsp)|#(\d{1,7})|#x([\da-f]{1,6}));/gi;
const ESCAPED: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' };
const MAX_CODE_POINT = 0x10ffff;

/** Only escapes of single characters are read. Any other `&` stays as it is. */
function unescaped(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(ESCAPE, (whole, name?: string, decimal?: string, hex?: string) => {
    if (name) return ESCAPED[name.toLowerCase()] ?? whole;
    const code = decimal ? Number(decimal) : Number.parseInt(hex ?? '', 16);
    return code <= MAX_CODE_POINT ? String.fromCodePoint(code) : whole;
  });
}

/**
 * Reads SGML and XML alike, since banks leave tags unclosed under either header. It keeps no stack of open tags, so
 * nesting costs nothing.
 */
export class Tags {
  readonly #collector: Collector;
  readonly #visitor: TagVisitor;
  #rest = '';
  #open: { name: string; text: string; line: number } | undefined;
  /** The line on which the unread text begins. */
  line = 1;

  constructor(collector: Collector, visitor: TagVisitor) {
    this.#collector = collector;
    this.#visitor = visitor;
  }

  write(piece: string): void {
    const text = this.#rest + piece;
    let read = 0;
    const readTo = (end: number): string => {
      for (let at = read; at < end; at++) {
        const code = text.charCodeAt(at);
        if (code === 10 || (code === 13 && text.charCodeAt(at + 1) !== 10)) this.line++;
      }
      const passed = text.slice(read, end);
      read = end;
      return passed;
    };
    for (;;) {
      MARKUP.lastIndex = read;
      const found = MARKUP.exec(text);
      if (!found) break;
      const [whole, slash, name, section] = found;
      this.#addText(unescaped(readTo(found.index)));
      if (section === undefined) {
        this.#tag((name ?? '').toUpperCase(), slash === '/');
        readTo(found.index + whole.length);
        continue;
      }
      const endMark = ENDS[section];
      if (endMark === undefined) throw this.#collector.declaresEntities(this.line);
      const end = text.indexOf(endMark, found.index + whole.length);
      if (end < 0) break;
      const content = readTo(end + endMark.length).slice(whole.length, -endMark.length);
      if (section === '![CDATA[') this.#addText(content);
    }
    this.#rest = text.slice(read);
    this.#collector.checkLength(this.#rest.length, this.line);
  }

  #addText(text: string): void {
    if (!this.#open) return;
    this.#open.text += text;
    this.#collector.checkLength(this.#open.text.length, this.#open.line);
  }

  #tag(name: string, isClosing: boolean): void {
    if (this.#open) this.#visitor.open(this.#open.name, this.#open.text.trim(), this.#open.line);
    this.#open = isClosing ? undefined : { name, text: '', line: this.line };
    if (isClosing) this.#visitor.close(name);
  }
}
