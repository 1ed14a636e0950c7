import { joinSql, type Relation, type Sql, sql } from '../../tables/sql.js';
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
  const signs = [
    sql`regexp_matches(${cells}, ${label})`,
    sql`len(regexp_extract_all(${cells}, '\\pL[^\\x1F]*')) <= 2`,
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
  const found = await table.session.one<{ labelled: bigint; first: bigint | null; summing: bigint | null }>(sql`
    SELECT count(*) FILTER (${isLabelled}) AS labelled, min(record_number) FILTER (${isLabelled}) AS first,
      CASE WHEN count(*) > 2 AND NOT ${lastOf(isLabelled)}
        AND ${lastOf(joinSql([true, ...isBare.map(({ input }) => sql`${input} IS NULL`)], ' AND '))}
        AND (${joinSql([false, ...sums], ' OR ')}) THEN max(record_number) END AS summing
    FROM ${rows}`);
  const first = found.first ?? found.summing;
  if (first === null) return undefined;
  const count = found.labelled + (found.summing === null ? 0n : 1n);
  const place = `line ${await lineOf(table, first)}`;
  return {
    condition: sql`(${isLabelled} OR record_number = ${found.summing ?? 0})`,
    notice:
      count === 1n
        ? `${place} is a totals row, and was left out`
        : `${count} totals rows were left out, the first on ${place}`,
  };
}
