import { invariant } from '../../core/errors.js';
import { identifier, joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { isDebit, isExcluded } from './redate.js';
import type { RedateSettings } from './settings.js';

/** Promises, each with what must hold for every `input` row and the `adjusted` row beside it. */
type Promises = Record<string, Sql>;

// Amounts are never copied or computed, so a row that comes out once, beside its own adjustment, keeps its amount.
const EACH_ROW_ONCE: Promises = {
  'each row comes out once, in its place and with its own amount': sql`adjusted.position = input.position`,
};

export const LAG_PROMISES: Promises = {
  ...EACH_ROW_ONCE,
  'each row has a factor that is not negative': sql`adjusted.lag_adjustment >= 0`,
};

export const redatePromises = (settings: RedateSettings): Promises => ({
  ...EACH_ROW_ONCE,
  'no date is lost or made up': sql`(adjusted.new_day IS NULL) = (input.day IS NULL)`,
  'only debits move': sql`
    adjusted.new_day IS NOT DISTINCT FROM input.day OR (${isDebit(settings)} AND NOT ${isExcluded(settings)})`,
});

/** Pairs the rows by their place, as publishing does. Where one side runs out, its values are `NULL`. */
export async function checkAdjustments(
  session: Session,
  input: Relation,
  adjusted: Relation,
  promises: Promises,
): Promise<void> {
  const breaches = Object.entries(promises).map(
    ([promise, holds]) => sql`count(*) FILTER ((${holds}) IS NOT TRUE) AS ${identifier(promise)}`,
  );
  const found = await session.one<Record<string, bigint>>(sql`
    SELECT ${joinSql(breaches)} FROM ${input} AS input POSITIONAL JOIN ${adjusted} AS adjusted`);
  for (const [promise, rows] of Object.entries(found)) invariant(rows === 0n, promise);
}
