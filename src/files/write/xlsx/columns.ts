import { InputError } from '../../../core/errors.js';
import { option, words } from '../../../core/phrases.js';
import { joinSql, type Relation, type Sql, sql } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import { type Field, isId, scaleOf } from '../fields.js';
import type { CellColumn } from './cells.js';
import { withDecimals } from './styles.js';
import { NEEDS_ESCAPING } from './xml.js';

/** A spreadsheet rounds a number after this many digits. */
export const MAX_DIGITS = 15;
const MAX_CELL_UTF16_UNITS = 32_767;
// In characters, each of which may take two units.
const PIECE_LENGTH = 16_000;
/** Each piece costs a pass over the text, and nobody joins more than this by hand. */
const MAX_TEXT_LENGTH = 1_000_000;
const MAX_FORMAT_DECIMALS = 30;

export interface SheetColumn extends CellColumn {
  header: string;
  /** The most characters that a cell shows. */
  length: number;
  /** What a reader should know about this column. */
  note?: string | undefined;
}

/** How a spreadsheet holds a kind of value, other than as text. */
interface NativeForm {
  type: 'number' | 'boolean';
  content: Sql;
  /** Whether a value survives. */
  fits: Sql;
  /** An aggregate: the most characters that a cell shows. */
  length: Sql;
  format(length: number): string;
}

// Spreadsheets disagree about the days before this one, since Excel believes in 29 February 1900.
const inCalendar = (value: Sql): Sql => sql`(${value} >= DATE '1900-03-01' AND ${value} < DATE '10000-01-01')`;
const DAYS_BEFORE_1970 = 25_569;
const SECONDS_FORMAT = 'yyyy-mm-dd hh:mm:ss';

function nativeForm(field: Field): NativeForm | undefined {
  const { kind, value, text } = field;
  const number = { type: 'number', content: text, length: sql`max(strlen(${text}))` } as const;
  switch (isId(field) ? 'text' : kind) {
    case 'boolean':
      return { ...number, type: 'boolean', content: sql`${value}::INTEGER`, fits: sql`true`, format: () => 'General' };
    case 'integer':
      return {
        ...number,
        fits: sql`abs(${value}::DOUBLE) < ${10 ** MAX_DIGITS}`,
        length: sql`greatest(strlen(min(${value})::VARCHAR), strlen(max(${value})::VARCHAR))`,
        format: () => '0',
      };
    case 'decimal':
      return {
        ...number,
        fits: sql`strlen(trim(replace(${text}, '.', ''), '-0')) <= ${MAX_DIGITS}`,
        format: () => withDecimals('0', Math.min(scaleOf(field), MAX_FORMAT_DECIMALS)),
      };
    case 'float':
      return {
        ...number,
        fits: sql`(${value} = 0 OR abs(${value}::DOUBLE) BETWEEN 1e-307 AND 1e307)`,
        format: () => 'General',
      };
    case 'date':
      return {
        ...number,
        content: sql`(${value} - DATE '1970-01-01' + ${DAYS_BEFORE_1970})`,
        fits: inCalendar(value),
        format: () => 'yyyy-mm-dd',
      };
    case 'instant':
      return {
        type: 'number',
        content: sql`(epoch_ms(${value}) + ${DAYS_BEFORE_1970 * 86_400_000}) / 86400000`,
        fits: sql`CASE WHEN ${inCalendar(value)} THEN epoch_us(${value}) % 1000 = 0 ELSE ${value} IS NULL END`,
        length: sql`${SECONDS_FORMAT.length} + max(CASE WHEN epoch_ms(${value}) % 1000 <> 0 THEN 4 ELSE 0 END)`,
        format: (length) => withDecimals(SECONDS_FORMAT, length > SECONDS_FORMAT.length ? 3 : 0),
      };
    default:
      return undefined;
  }
}

type Measures = Pick<SheetColumn, 'length' | 'hasNulls'>;

const measuringNulls = (value: Sql): Sql => sql`count(${value}) < count(*) AS "hasNulls"`;

async function nativeColumn(session: Session, rows: Relation, field: Field, form: NativeForm): Promise<SheetColumn[]> {
  const { fits, length, hasNulls } = await session.one<Measures & { fits: boolean }>(sql`
    SELECT coalesce(bool_and(${form.fits}), true) AS fits, coalesce(${form.length}, 0)::INTEGER AS length,
      ${measuringNulls(field.value)}
    FROM ${rows}`);
  if (fits) {
    const look = { format: form.format(length) };
    return [{ header: field.name, type: form.type, content: form.content, look, length, hasNulls }];
  }
  // The whole column, since a sum or a filter would silently skip a few cells of text among numbers.
  const note = `${field.name} is text, because a spreadsheet would change some of its values.`;
  return (await textColumns(session, rows, field)).map((column) => ({ ...column, note }));
}

async function textColumns(session: Session, rows: Relation, { name, text }: Field): Promise<SheetColumn[]> {
  const utf16Units = sql`length(regexp_replace(text, '[\\x{10000}-\\x{10FFFF}]', '..', 'g'))`;
  const measures = [
    sql`coalesce(max(length(text)), 0)::INTEGER AS length`,
    measuringNulls(sql`text`),
    sql`bool_or(regexp_matches(text, ${NEEDS_ESCAPING})) AS escapes`,
    sql`bool_or(CASE WHEN strlen(text) > ${MAX_CELL_UTF16_UNITS} THEN ${utf16Units} > ${MAX_CELL_UTF16_UNITS} END) AS overflows`,
  ];
  const { length, hasNulls, escapes, overflows } = await session.one<
    Measures & { escapes: boolean; overflows: boolean }
  >(sql`SELECT ${joinSql(measures)} FROM (SELECT ${text} AS text FROM ${rows})`);
  const look = { format: '@' };
  if (!overflows) return [{ header: name, type: escapes ? 'text' : 'plain', content: text, look, length, hasNulls }];
  if (length > MAX_TEXT_LENGTH) {
    throw new InputError({
      code: 'past_limit',
      problem: `column "${name}" has a text of ${length} characters, and a workbook takes at most ${MAX_TEXT_LENGTH}`,
      remedy: words`Choose another ${option('format')}.`,
    });
  }

  return Array.from({ length: Math.ceil(length / PIECE_LENGTH) }, (_, piece) => {
    const content = sql`substr(${text}, ${piece * PIECE_LENGTH + 1}, ${PIECE_LENGTH})`;
    const column = { type: 'text', look, length, hasNulls: true } as const;
    if (piece > 0) return { ...column, header: `${name} (part ${piece + 1})`, content: sql`nullif(${content}, '')` };
    const note = `${name} is too long for one cell in places, and goes on in the columns to its right.`;
    return { ...column, header: name, content, note };
  });
}

/** Chooses, from all of a field's values, the columns that hold it with nothing lost. */
export function sheetColumns(session: Session, rows: Relation, field: Field): Promise<SheetColumn[]> {
  const form = nativeForm(field);
  return form ? nativeColumn(session, rows, field, form) : textColumns(session, rows, field);
}
