// A bank's lines and a processor's rows, each in the shape that `daysOf` reads.
import { type Relation, sql, timestamp } from '../../../../core/sql.js';
import { localDate } from '../days.js';

export const bankBalanceLines = (lines: Relation, statements: Relation): Relation => sql`
  WITH direction AS (
    SELECT file_position, statement,
      if(arg_min(booked_on, record_number) > arg_max(booked_on, record_number), -1, 1) AS direction
    FROM ${lines} WHERE balance_minor IS NOT NULL GROUP BY ALL
  )
  SELECT series, line.account, currency, booked_on, amount_minor, balance_minor, direction * record_number AS turn
  FROM ${lines} AS line JOIN ${statements} USING (file_position, statement, currency)
  LEFT JOIN direction USING (file_position, statement)`;

/**
 * Some rows that are pending or were denied have moved the balance, and some have not. Such a row has if it starts from
 * another row's balance.
 */
export const processorBalanceLines = (entries: Relation, cutoff: bigint, timezone: string): Relation => sql`
  WITH stated AS MATERIALIZED (
    SELECT processor, settled_currency AS currency, net_minor, balance_minor, min(posted_at) AS posted_at,
      bool_or(state IS NULL AND kind <> 'memo') AS stands
    FROM ${entries}
    WHERE balance_minor IS NOT NULL AND net_minor IS NOT NULL AND settled_currency IS NOT NULL
      AND posted_at < ${timestamp(cutoff)}
    GROUP BY processor, settled_currency, record_id, net_minor, balance_minor
  )
  SELECT concat_ws(' ', processor, currency) AS series, processor AS account, currency,
    ${localDate(sql`posted_at`, timezone)} AS booked_on, net_minor AS amount_minor, balance_minor, posted_at AS turn
  FROM stated
  WHERE stands OR (currency, balance_minor - net_minor) IN (SELECT (currency, balance_minor) FROM stated)`;
