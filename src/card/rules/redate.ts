import type { DayNumber } from '../../core/calendars.js';
import { identifier, joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import { idHash, roundedShare } from './functions.js';
import { groupFields, type RedateSettings } from './settings.js';

// The rules read `rows` with: position, day, card_type, id, id_type, a group_N for each group, and where the settings
// call for them segment and cents.

/** The greatest hash that the January 2024 correction moves, which takes 50.67% of all hashes. */
const JAN_24_LAST_HASH = 28_776_280;
const WEIGHT_BY_COUNT = 100;

export const isExcluded = ({ countries }: RedateSettings): Sql =>
  countries ? sql`(segment IS NULL OR segment NOT IN (${joinSql(countries)}))` : sql`false`;

export const isDebit = ({ profile }: RedateSettings): Sql => sql`(card_type IS NOT DISTINCT FROM ${profile.debit})`;

/** A built-in calendar's closed days, in the shape of a calendar file. */
export const calendarOf = (fillDays: ReadonlyMap<DayNumber, DayNumber>): Relation => sql`
  SELECT DATE '1970-01-01' + unnest(${[...fillDays.keys()]}::INTEGER[]) AS day,
    DATE '1970-01-01' + unnest(${[...fillDays.values()]}::INTEGER[]) AS fill_day`;

/** Every day of every block that is longer than one day. */
export const blocksOf = (calendar: Relation): Relation => sql`
  SELECT DISTINCT unnest([day, fill_day]) AS day, fill_day FROM ${calendar} WHERE day < fill_day`;

/** The rows that the January 2024 correction dates a day earlier. */
export function corrections(rows: Relation, settings: RedateSettings): Relation {
  // `CASE` keeps DuckDB from hashing every row.
  const isMisdated = sql`
    CASE WHEN day = DATE '2024-01-23' AND segment = '1' AND ${isDebit(settings)}
    THEN ${idHash} <= ${JAN_24_LAST_HASH} END`;
  return sql`SELECT position, DATE '2024-01-22' AS day FROM ${rows} WHERE ${settings.correctJan24 && isMisdated}`;
}

/** The rows with the days that `changes` gives some of them. */
export const withDays = (rows: Relation, changes: Relation): Relation => sql`
  SELECT original.* REPLACE (coalesce(changed.day, original.day) AS day)
  FROM ${rows} AS original LEFT JOIN ${changes} AS changed USING (position)`;

/** A cohort is the rows among which debits may move: those of one block, segment and group. */
const cohortKeys = ({ profile, groups }: RedateSettings): Sql[] =>
  ['fill_day', ...(profile.segment === null ? [] : ['segment']), ...groupFields(groups)].map(identifier);

/** The credit and debit rows that fall in a block, each with its weight, and a debit with its hash. */
export function rowsByCohort(rows: Relation, blocks: Relation, settings: RedateSettings): Relation {
  const { profile, adjustmentType } = settings;
  return sql`
    SELECT position, ${joinSql(cohortKeys(settings))}, day, ${isDebit(settings)} AS is_debit,
      ${adjustmentType === 'revenue' ? sql`coalesce(cents, 0)` : WEIGHT_BY_COUNT} AS weight,
      CASE WHEN is_debit THEN ${idHash} END AS hash
    FROM ${rows} JOIN ${blocks} USING (day)
    WHERE card_type IN (${profile.credit}, ${profile.debit}) AND NOT ${isExcluded(settings)}
      AND ${profile.segment === null ? true : sql`segment IS NOT NULL`}`;
}

/** The debits that go to another day of their block, so that the block's debits follow its credits. */
export function spreadDebits(rowsInBlocks: Relation, blocks: Relation, settings: RedateSettings): Relation {
  const keys = cohortKeys(settings);
  const inCohort = keys.map((key) => sql`member.${key} IS NOT DISTINCT FROM cohorts.${key}`);
  return sql`
    WITH cohorts AS MATERIALIZED (
      SELECT row_number() OVER () AS cohort, ${joinSql(keys)}, sum(weight) AS total
      FROM ${rowsInBlocks} WHERE is_debit GROUP BY ${joinSql(keys)} HAVING total > 0
    ),
    members AS NOT MATERIALIZED (
      SELECT cohorts.cohort, member.* FROM ${rowsInBlocks} AS member JOIN cohorts ON ${joinSql(inCohort, ' AND ')}
    ),
    credit_shares AS (
      SELECT cohort, day, sum(weight) AS share FROM members WHERE NOT is_debit GROUP BY cohort, day HAVING share > 0
    ),
    candidates AS (
      FROM credit_shares
      UNION ALL
      SELECT cohort, day, 1 FROM cohorts ANTI JOIN credit_shares USING (cohort) JOIN ${blocks} USING (fill_day)
    ),
    boundaries AS (
      SELECT cohort, day, sum(share) OVER (PARTITION BY cohort ORDER BY day) AS shares_so_far,
        sum(share) OVER (PARTITION BY cohort) AS all_shares,
        ${roundedShare(sql`total`, sql`shares_so_far`, sql`all_shares`)} AS boundary
      FROM candidates JOIN cohorts USING (cohort)
    ),
    ranges AS (
      -- Refunds can take the running weight below zero or past the total, so the first and last ranges are open.
      SELECT cohort, day, lag(boundary) OVER days AS above,
        CASE WHEN lead(day) OVER days IS NOT NULL THEN boundary END AS up_to
      FROM boundaries WINDOW days AS (PARTITION BY cohort ORDER BY day)
    ),
    debits AS (
      SELECT position, cohort, day,
        sum(weight) OVER (PARTITION BY cohort ORDER BY hash, position ROWS UNBOUNDED PRECEDING) AS running
      FROM members WHERE is_debit
    )
    SELECT position, ranges.day
    FROM debits JOIN ranges USING (cohort)
    WHERE coalesce(running > above, true) AND coalesce(running <= up_to, true) AND ranges.day <> debits.day`;
}

/** Each row's `new_day`, in input order. */
export const newDays = (rows: Relation): Relation =>
  sql`SELECT position, day AS new_day FROM ${rows} ORDER BY position`;
