import { joinSql, relationOf, type Sql, sql } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import type { Look, Styles } from './styles.js';
import { columnLetters, escapedText } from './xml.js';

/** `plain` is text that is known to need no escaping. No type makes a formula. */
type CellType = 'text' | 'plain' | 'number' | 'boolean';

const MARKUP: Record<CellType, [opening: string, closing: string]> = {
  text: [' t="inlineStr"><is><t xml:space="preserve">', '</t></is></c>'],
  plain: [' t="inlineStr"><is><t>', '</t></is></c>'],
  number: ['><v>', '</v></c>'],
  boolean: [' t="b"><v>', '</v></c>'],
};

/** The XML that follows a cell's address. */
function cellMarkup(type: CellType, look: Look, styles: Styles): [opening: string, closing: string] {
  const [opening, closing] = MARKUP[type];
  return [` s="${styles.numberOf(look)}"${opening}`, closing];
}

export interface Cell {
  /** A `blank` cell has only its look. */
  type: 'text' | 'number' | 'blank';
  content: string;
  look: Look;
}

/** The XML of rows that are in memory. */
export async function rowsXml(session: Session, rows: readonly Cell[][], styles: Styles): Promise<string[]> {
  const texts = [...new Set(rows.flat().flatMap(({ type, content }) => (type === 'text' ? content : [])))];
  const contents = relationOf(
    { content: 'VARCHAR' },
    texts.map((text) => ({ content: text.toWellFormed() })),
  );
  const escaped = await session.all<{ xml: string }>(sql`SELECT ${escapedText(sql`content`)} AS xml FROM ${contents}`);
  const xmlOf = new Map(texts.map((text, at) => [text, escaped[at]?.xml]));
  return rows.map((cells, row) =>
    cells
      .map(({ type, content, look }, column) => {
        const start = `<c r="${columnLetters(column)}${row + 1}"`;
        if (type === 'blank') return `${start} s="${styles.numberOf(look)}"/>`;
        const [opening, closing] = cellMarkup(type, look, styles);
        return `${start}${opening}${type === 'text' ? xmlOf.get(content) : content}${closing}`;
      })
      .join(''),
  );
}

export interface CellColumn {
  type: CellType;
  /** `VARCHAR`. A null leaves the cell out. */
  content: Sql;
  hasNulls: boolean;
  look: Look;
}

/** The XML of one of a table's rows. `row` is its number, as text. A cell may omit its address, but some readers need it. */
export function rowSql(columns: readonly CellColumn[], row: Sql, styles: Styles): Sql {
  const pieces = columns.flatMap(({ type, content, hasNulls, look }, position): Piece[] => {
    const [opening, closing] = cellMarkup(type, look, styles);
    const xml = type === 'text' ? escapedText(content) : content;
    const cell = [`<c r="${columnLetters(position)}`, row, `"${opening}`, xml, closing];
    return hasNulls ? [sql`CASE WHEN ${content} IS NOT NULL THEN ${concatenated(cell)} END`] : cell;
  });
  return concatenated(['<row r="', row, '">', ...pieces, '</row>']);
}

type Piece = string | Sql;

/** DuckDB makes a pass over the rows for each piece, so neighbouring texts become one. */
function concatenated(pieces: readonly Piece[]): Sql {
  const merged: Piece[] = [];
  for (const piece of pieces) {
    const continuesText = typeof piece === 'string' && typeof merged.at(-1) === 'string';
    merged.push(continuesText ? merged.pop() + piece : piece);
  }
  return sql`concat(${joinSql(merged)})`;
}
