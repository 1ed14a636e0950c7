import { type Relation, type Sql, sql } from '../../../core/sql.js';
import type { Cell, Table } from '../../../files/read/model.js';

/**
 * A number in any spelling, in hundredths. It serves only to compare a line with the step in the balance beside it.
 * No amount is taken from it, and a number that it misreads merely fails to fit.
 */
function hundredths(text: Sql): Sql {
  const decimals = sql`length(regexp_extract(${text}, '[.,]([0-9]{1,2})[^0-9]*$', 1))`;
  const digits = sql`try_cast(regexp_replace(${text}, '[^0-9]', '', 'g') AS BIGINT)::HUGEINT`;
  const isNegative = sql`regexp_matches(${text}, '[-−(]|(dr?|od|s)\\.?\\s*$', 'i')`;
  return sql`(${digits} * [100, 10, 1][${decimals} + 1] * if(${isNegative}, -1, 1))`;
}

/** `is_credit` for each line, if `balance` is the balance after it. It is null where the step is not the amount. */
function steps(rows: Relation, amount: Sql, balance: Sql, oldestFirst: Sql): Relation {
  return sql`
    WITH line AS (
      SELECT record_number, abs(${hundredths(amount)}) AS size, ${hundredths(balance)} AS balance FROM ${rows}
    ),
    stepped AS (
      SELECT *, balance - lag(balance IGNORE NULLS) OVER (ORDER BY record_number ${oldestFirst}) AS step FROM line
    )
    SELECT record_number, CASE WHEN abs(step) = size THEN step > 0 END AS is_credit FROM stepped WHERE size > 0`;
}

/**
 * Each line's `record_number` and `is_credit`, if one of the columns is a running balance. A statement may run in
 * either order, and the two orders give opposite answers, so one of them must fit better than the other.
 */
export async function directionsByBalance(
  { session, rows }: Table,
  amount: Sql,
  columns: readonly Cell[],
): Promise<Relation | undefined> {
  for (const { text } of columns) {
    const fits = [];
    for (const order of [sql`ASC`, sql`DESC`]) {
      const directions = steps(rows, amount, text, order);
      const counts = await session.one<{ known: bigint; lines: bigint }>(
        sql`SELECT count(is_credit) AS known, count(*) AS lines FROM ${directions}`,
      );
      fits.push({ directions, ...counts });
    }
    const [best, other] = fits.sort((one, another) => Number(another.known - one.known));
    if (!best || best.known === other?.known) continue;
    if (best.known * 2n >= best.lines) return session.materialize(best.directions);
  }
  return undefined;
}
