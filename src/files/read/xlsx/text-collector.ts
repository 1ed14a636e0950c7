/** The format writes control characters as `_x000D_`. */
const unescaped = (text: string): string =>
  text.includes('_x')
    ? text.replace(/_x([0-9A-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;

/** Gathers the text of a cell or shared string, which may come in runs, and leaves out pronunciation guides. */
export class TextCollector {
  #text = '';
  #isInText = false;
  #isInGuide = false;

  open(element: string): void {
    if (element === 'rPh') this.#isInGuide = true;
    this.#isInText = (element === 't' || element === 'v') && !this.#isInGuide;
  }

  text(text: string): void {
    if (this.#isInText) this.#text += text;
  }

  close(element: string): void {
    if (element === 'rPh') this.#isInGuide = false;
    this.#isInText = false;
  }

  take(): string {
    const text = unescaped(this.#text);
    this.#text = '';
    return text;
  }
}
