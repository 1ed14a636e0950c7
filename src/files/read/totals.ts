import { joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import { type FieldState, KINDS } from './field.js';
import { isUndated } from './field-query.js';
import { lineOf, type Table } from './model.js';

const LABELS = 'totals?|totale|totaal|total général|sum|summa|summe|somme|suma|gesamt|gesamtsumme|ergebnis|合計|合计';

/** A cell that labels a totals row, such as `Grand Total:` or `Total (USD)`. Match it without regard to case. */
export const TOTALS_LABEL = `(?:[a-z]{3} |grand |sub-? ?)?(?:${LABELS})(?:[ :(][^\\x1F]{0,30})?`;

export interface Totals {
  /** Holds for the totals rows. */
  condition: Sql;
  notice: string;
}

interface Candidates {
  labelled: bigint;
  first: bigint | null;
  /** The last record, if it has no value but numbers. */
  bare: bigint | null;
  /** One of them is the sum of its field. */
  isSum: boolean | null;
}

const NAMES_A_TOTAL = new RegExp(`(^|[\\n\\r,;\\t|" ])(${LABELS})[\\n\\r,;\\t|" :]`, 'iu');

export const mayEndInTotals = ({ tail }: Table): boolean => tail !== undefined && NAMES_A_TOTAL.test(tail);

export const withoutTotals = (rows: Relation, totals: Totals | undefined): Relation =>
  totals ? sql`SELECT * FROM ${rows} WHERE NOT ${totals.condition}` : rows;

/**
 * Rows that sum up the others. They have no time, so they could never count as a record.
 * Either a cell labels them, or the row is the last and holds nothing but the exact sum of a column.
 */
export async function findTotals(
  table: Table,
  rows: Relation,
  states: readonly FieldState[],
): Promise<Totals | undefined> {
  const undated = isUndated(table, states);
  if (!undated) return undefined;
  const cells = sql`concat_ws(chr(31), ${joinSql(table.columns.map(({ text }) => text))})`;
  const label = `(?i)(^|\\x1F) *${TOTALS_LABEL}($|\\x1F)`;
  // A record may have no date and a merchant called Total, but it also has an id, or more words than a label and a unit.
  const keys = states.filter(({ field }) => KINDS[field.kind].family === 'text' && field.kind !== 'currency');
  // An export may state a currency beside each of its sums, and together they are one unit.
  const units = states.filter(({ field }) => field.kind === 'currency').map(({ input }) => input);
  const words = sql`regexp_extract_all(${cells}, '\\pL[^\\x1F]*')`;
  const isUnit = sql`list_contains([${joinSql([null, ...units])}]::VARCHAR[], trim(word))`;
  const signs = [
    sql`regexp_matches(${cells}, ${label})`,
    sql`len(list_distinct(list_transform(${words}, lambda word: if(${isUnit}, '', word)))) <= 2`,
    ...keys.map(({ input }) => sql`(${input} IS NULL OR regexp_matches(${input}, ${label}))`),
  ];
  const isLabelled = sql`CASE WHEN ${undated} THEN ${joinSql(signs, ' AND ')} ELSE false END`;
  const isNumber = ({ field }: FieldState): boolean => KINDS[field.kind].family === 'number';
  const isBare = states.filter((state) => !isNumber(state) && state.field.kind !== 'currency');
  const lastOf = (value: Sql): Sql => sql`arg_max_null(${value}, record_number)`;
  const sums = states.filter(isNumber).map(({ output }) => {
    const value = sql`try_cast(${output} AS DECIMAL(26, 6))`;
    return sql`sum(${value}) = 2 * ${lastOf(value)}`;
  });
  const found = await table.session.one<Candidates>(sql`
    SELECT count(*) FILTER (${isLabelled}) AS labelled, min(record_number) FILTER (${isLabelled}) AS first,
      CASE WHEN count(*) > 2 AND NOT ${lastOf(isLabelled)}
        AND ${lastOf(joinSql([true, ...isBare.map(({ input }) => sql`${input} IS NULL`)], ' AND '))}
        THEN max(record_number) END AS bare,
      ${joinSql([false, ...sums], ' OR ')} AS "isSum"
    FROM ${rows}`);
  const isSum = found.bare !== null && (found.isSum || (await sumsItsColumns(table, rows, found.bare)));
  const summing = isSum ? found.bare : null;
  const first = found.first ?? summing;
  if (first === null) return undefined;
  const count = found.labelled + (summing === null ? 0n : 1n);
  const place = `line ${await lineOf(table, first)}`;
  return {
    condition: sql`(${isLabelled} OR record_number = ${summing ?? 0})`,
    notice:
      count === 1n
        ? `${place} is a totals row, and was left out`
        : `${count} totals rows were left out, the first on ${place}`,
  };
}

/** A job may not read the column that is summed. Then each of the row's cells must be a sum, with either decimal mark. */
async function sumsItsColumns({ session, columns }: Table, rows: Relation, last: bigint): Promise<boolean> {
  const texts = columns.map(({ text }) => text);
  const { cells } = await session.one<{ cells: (string | null)[] }>(
    sql`SELECT [${joinSql(texts)}] AS cells FROM ${rows} WHERE record_number = ${last}`,
  );
  const filled = texts.filter((_, index) => !/^\s*(?:[A-Z]{3})?\s*$/.test(cells[index] ?? ''));
  if (filled.length === 0) return false;
  const isSum = (text: Sql, mark: string): Sql => {
    const digits = sql`replace(regexp_replace(${text}, ${`[^0-9\\pL${mark}]`}, '', 'g'), ',', '.')`;
    const value = sql`if(regexp_matches(${text}, '[-−(]'), -1, 1) * try_cast(${digits} AS DECIMAL(26, 6))`;
    return sql`count(${value}) > 2 AND sum(${value}) = 2 * sum(${value}) FILTER (record_number = ${last})`;
  };
  const tests = filled.map((text) => sql`(${isSum(text, '.')} OR ${isSum(text, ',')})`);
  const { holds } = await session.one<{ holds: boolean | null }>(
    sql`SELECT ${joinSql(tests, ' AND ')} AS holds FROM ${rows}`,
  );
  return holds === true;
}
