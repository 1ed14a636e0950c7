import { type Sql, sql } from '../../../core/sql.js';

export const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
export const SPREADSHEET_NAMESPACE = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';

/** XML cannot hold these at all, so a workbook spells them `_x0001_`. */
const FORBIDDEN = [...Array(0x20).keys(), 0xfffe, 0xffff].filter((code) => ![0x09, 0x0a, 0x0d].includes(code));

const hex = (code: number): string => code.toString(16).toUpperCase().padStart(4, '0');
const FORBIDDEN_CLASS = FORBIDDEN.map((code) => `\\x{${hex(code)}}`).join('');

type Spelling = [character: string, spelling: string];

const ENTITIES: Spelling[] = [
  ['&', '&amp;'],
  ['<', '&lt;'],
  ['>', '&gt;'],
  ['\r', '&#13;'],
  ['\n', '&#10;'],
];
const CODES = FORBIDDEN.map((code): Spelling => [String.fromCharCode(code), `_x${hex(code)}_`]);

/** Matches text that entities alone cannot spell. */
const RARE = `[${FORBIDDEN_CLASS}]|_x[0-9A-Fa-f]{1,4}_`;

/** Matches any text that `escapedText` might change, or whose spaces a reader might drop. */
export const NEEDS_ESCAPING = `${RARE}|[&<>\\t\\r\\n]|^ | $`;

/** Text as a cell holds it. A reader would take `_x0041_` for `A`, so its first underscore is spelt out too. */
export function escapedText(text: Sql): Sql {
  // In `_x0041_x0042_` two look-alikes share an underscore. Doubling gives each its own to match.
  const lookAlike = `_(x[0-9A-Fa-f]{1,4}[_${FORBIDDEN_CLASS}])`;
  const guarded = sql`replace(regexp_replace(replace(${text}, '_', '__'), ${lookAlike}, '_x005F__\\1', 'g'), '__', '_')`;
  const spelt = (spellings: Spelling[], start: Sql): Sql =>
    spellings.reduce((inner, [character, spelling]) => sql`replace(${inner}, ${character}, ${spelling})`, start);
  return sql`
    CASE WHEN regexp_matches(${text}, ${RARE}) THEN ${spelt([...ENTITIES, ...CODES], guarded)}
    ELSE ${spelt(ENTITIES, text)} END`;
}

/** `A` for 0, `AA` for 26. */
export function columnLetters(position: number): string {
  const last = String.fromCharCode('A'.charCodeAt(0) + (position % 26));
  return position < 26 ? last : columnLetters(Math.floor(position / 26) - 1) + last;
}

/** Widths are in characters. */
export function columnsXml(widths: readonly number[]): string {
  const columns = widths.map((width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`);
  return `<cols>${columns.join('')}</cols>`;
}

/** Keeps the first rows in view. */
export const frozenRows = (rows: number): string =>
  `<pane ySplit="${rows}" topLeftCell="A${rows + 1}" activePane="bottomLeft" state="frozen"/>`;

/** Otherwise Excel flags each id made of digits, and offers to turn it into a number. */
export const idsStayText = (range: string): string =>
  `<ignoredErrors><ignoredError sqref="${range}" numberStoredAsText="1"/></ignoredErrors>`;
