import { html, raw } from 'hono/html';
import { figureColumns, figureText, type Listing, totalsOf, type Value } from './overview.js';

export type Markup = ReturnType<typeof html>;

// A Stripe id fits, and so stays on one line.
const LONGEST_UNBROKEN = 32;
const PIECE = new RegExp(`[^/:]{1,${LONGEST_UNBROKEN}}[/:]?|[/:]`, 'gu');

// Widths in ems, generous enough for DejaVu Sans in bold, which is the widest of the usual system fonts.
const DIGIT_WIDTH = 0.7;
const SEPARATOR_WIDTH = 0.42;
const CELL_PADDING = 1;

/** A longer table may go over the end of a page, and its header is then repeated. */
const ROWS_KEPT_TOGETHER = 12;

const piecesOf = (word: string): string[] => (word.length > LONGEST_UNBROKEN ? (word.match(PIECE) ?? []) : [word]);

function characterWidth(character: string): number {
  if (/[.,:\-/ijlft]/.test(character)) return SEPARATOR_WIDTH;
  if (/[0-9a-z_]/.test(character) && !/[mw]/.test(character)) return DIGIT_WIDTH;
  return /[A-LN-VX-Z]/.test(character) ? 0.78 : 1.05;
}

const widthOf = (text: string): number => [...text].reduce((sum, character) => sum + characterWidth(character), 0);

/** The least that a cell can be squeezed to. Text wraps between words, and a figure never does. */
function leastWidth(figure: Value | undefined = ''): number {
  const unbroken = typeof figure === 'string' ? figure.split(' ').flatMap(piecesOf) : [figureText(figure)];
  return unbroken.reduce((widest, piece) => Math.max(widest, widthOf(piece)), 0);
}

function leastTableWidth(lines: readonly Value[][], columns: number): number {
  const widest = (column: number): number => lines.reduce((most, line) => Math.max(most, leastWidth(line[column])), 0);
  return Math.ceil(
    Array.from({ length: columns }, (_, column) => widest(column) + CELL_PADDING).reduce((a, b) => a + b),
  );
}

/** Lets a line break inside a word that is too long for any column, such as a path. */
function breakable(text: string): (string | Markup)[] {
  const withBreaks = (word: string): (string | Markup)[] =>
    piecesOf(word).flatMap((piece, index) => (index === 0 ? [piece] : [raw('<wbr>'), piece]));
  return text.split(/(?= )/).flatMap(withBreaks);
}

/** A section as a table that fits the page, with every column and every figure whole. */
export function reportTable(section: Listing): Markup {
  const { title, caption, header, rows } = section;
  const totals = totalsOf(section);
  const alignments = figureColumns(section).map((isFigures) => (isFigures ? 'figure' : 'text'));
  const cells = (row: Value[]): Markup[] =>
    row.map((figure, index) => html`<td class="${alignments[index]}">${breakable(figureText(figure))}</td>`);
  const ems = leastTableWidth([header, ...rows, ...totals], header.length);
  return html`
    <section class="${rows.length <= ROWS_KEPT_TOGETHER ? 'short' : 'long'}">
      ${title && html`<h2>${title}</h2>`}
      ${caption && html`<p class="caption">${caption}</p>`}
      <table style="--ems: ${ems}">
        <thead><tr>${header.map((name, index) => html`<th class="${alignments[index]}">${name}</th>`)}</tr></thead>
        <tbody>
          ${rows.map((row) => html`<tr>${cells(row)}</tr>`)}
          ${totals.map((total) => html`<tr class="total">${cells(total)}</tr>`)}
        </tbody>
      </table>
    </section>`;
}
