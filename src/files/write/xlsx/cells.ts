import { joinSql, type Relation, type Sql, sql } from '../../../core/sql.js';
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
  type: 'text' | 'number';
  content: string;
  look: Look;
}

/** The XML of a few rows at the top of a sheet. */
export async function rowsXml(session: Session, rows: readonly Cell[][], styles: Styles): Promise<string[]> {
  const contents: Relation = sql`SELECT unnest(${rows.flat().map((cell) => cell.content)}) AS content`;
  const escaped = await session.all<{ xml: string }>(sql`SELECT ${escapedText(sql`content`)} AS xml FROM ${contents}`);
  const texts = escaped.values();
  return rows.map((cells, row) =>
    cells
      .map(({ type, look }, column) => {
        const [opening, closing] = cellMarkup(type, look, styles);
        return `<c r="${columnLetters(column)}${row + 1}"${opening}${texts.next().value?.xml}${closing}`;
      })
      .join(''),
  );
}

export interface CellColumn {
  type: CellType;
  /** `VARCHAR`. A null leaves the cell out. */
  content: Sql;
  look: Look;
}

/** The XML of one of a table's rows. `row` is its number, as text. */
export function rowSql(columns: readonly CellColumn[], row: Sql, styles: Styles): Sql {
  const cells = columns.map(({ type, content, look }, position) => {
    const [opening, closing] = cellMarkup(type, look, styles);
    const xml = type === 'text' ? escapedText(content) : content;
    return sql`
      CASE WHEN ${content} IS NOT NULL
      THEN concat(${`<c r="${columnLetters(position)}`}, ${row}, ${`"${opening}`}, ${xml}, ${closing}) END`;
  });
  return sql`concat('<row r="', ${row}, '">', ${joinSql(cells)}, '</row>')`;
}
