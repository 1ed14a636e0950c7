import { writeFile } from 'node:fs/promises';
import { identifier, joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { csvCell } from '../read/records.js';
import { distinctNames } from './names.js';
import { isNumeric, jsonObject, plainText, type TypedValue, typedColumns, typeName } from './text-values.js';

const FORMULA_STARTS = ['=', '+', '-', '@', '\t', '\r'].map((character) => character.charCodeAt(0));

/** Such as `-1.234,50 €` or `-1e-3`. It starts like a formula, but can call nothing, and must stay an amount. */
const SIGNED_NUMBER = "[+-]\\p{Sc}?[.,]?[0-9][0-9.,'’\\p{Zs}]*([eE][+-]?[0-9]+)?\\p{Sc}?";

/**
 * A spreadsheet that splits on semicolons or tabs starts a cell after each of these. Quoting does not stop it, since to
 * that spreadsheet the quote is not at the start of a cell.
 */
const SPLITS = [';', '\t', '\n', '\r'];
const FORMULA_AFTER_SPLIT = /([;\t\n\r])("*[=+@-])/g;

export const inertAfterSplits = (text: Sql): Sql =>
  sql`regexp_replace(${text}, ${FORMULA_AFTER_SPLIT.source}, ${"\\1'\\2"}, 'g')`;

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
const inertText = (text: Sql, hasSplit: Sql): Sql => sql`
  CASE WHEN ascii(${text}) IN (${joinSql(FORMULA_STARTS)}) AND NOT regexp_full_match(${text}, ${SIGNED_NUMBER})
  THEN '''' || ${inertAfterSplits(text)}
  WHEN ${hasSplit} THEN ${inertAfterSplits(text)} ELSE ${text} END`;

/** Nearly no row has a split. Looking for one in the whole row costs a fraction of looking in each cell. */
function inertRows(rows: Relation, columns: readonly TypedValue[]): Relation {
  const cells = columns.map((column, position) => ({
    name: identifier(`cell_${position}`),
    text: plainText(column),
    isHarmless: isNumeric(column.type) || /^(DATE|TIMESTAMP)/.test(typeName(column.type)),
  }));
  const texts = cells.filter(({ isHarmless }) => !isHarmless).map(({ name }) => name);
  const hasSplit = SPLITS.map((split) => sql`contains(all_text, ${split})`);
  return sql`
    SELECT ${joinSql(cells.map(({ name, isHarmless }) => (isHarmless ? name : inertText(name, sql`has_split`))))}
    FROM (
      SELECT *, concat(${joinSql(['', ...texts])}) AS all_text, ${joinSql(hasSplit, ' OR ')} AS has_split
      FROM (SELECT ${joinSql(cells.map(({ name, text }) => sql`${text} AS ${name}`))} FROM ${rows})
    )`;
}

function headerCell(name: string): string {
  const inert = name.replace(FORMULA_AFTER_SPLIT, "$1'$2");
  return csvCell(FORMULA_STARTS.includes(name.charCodeAt(0)) ? `'${inert}` : inert);
}

/** DuckDB gathers rows into groups for text too, and a group of wide rows can exhaust its memory. */
const bounded = (maxGroupBytes?: number): Sql => (maxGroupBytes ? sql`, ROW_GROUP_SIZE_BYTES ${maxGroupBytes}` : sql``);

/** `names` are the columns' own, where those of `rows` are stand-ins. */
export async function writeCsv(
  session: Session,
  rows: Relation,
  path: string,
  names?: readonly string[],
  maxGroupBytes?: number,
): Promise<number> {
  const columns = await typedColumns(session, rows);
  const header = `${(names ?? columns.map(({ name }) => name)).map(headerCell).join(',')}\n`;
  const written = await session.run(sql`
    COPY ${inertRows(rows, columns)} TO ${path} (
      FORMAT csv, HEADER false, PREFIX ${header}, SUFFIX ${'\n'} ${bounded(maxGroupBytes)}
    )`);
  // With no row to end, the suffix would be an empty line.
  if (written === 0) await writeFile(path, header);
  return written;
}

export async function writeJsonl(
  session: Session,
  rows: Relation,
  path: string,
  names?: readonly string[],
  maxGroupBytes?: number,
): Promise<number> {
  const line = jsonObject(distinctNames(await typedColumns(session, rows), names));
  return writeLines(session, sql`SELECT ${line} FROM ${rows}`, path, maxGroupBytes);
}

/** Writes a column of text as it is, a line for each row, and gives their number. */
export const writeLines = (session: Session, lines: Relation, path: string, maxGroupBytes?: number): Promise<number> =>
  session.run(sql`COPY ${lines} TO ${path} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '' ${bounded(maxGroupBytes)})`);

const TYPES_AS_TEXT = /^(DATE|TIME\w*( WITH TIME ZONE)?|DECIMAL\(\d+,\d+\))$/;

/** For JavaScript, whose dates have a zone but no microseconds, and whose numbers would round a decimal. */
export async function withTimesAsText(session: Session, rows: Relation): Promise<Relation> {
  const values = (await typedColumns(session, rows)).map((column) => {
    const value = TYPES_AS_TEXT.test(typeName(column.type)) ? plainText(column) : column.value;
    return sql`${value} AS ${identifier(column.name)}`;
  });
  return sql`SELECT ${joinSql(values)} FROM ${rows}`;
}
