import { joinSql, type Relation, type Sql, sql, timestamp } from '../../../core/sql.js';
import type { BreakPolicy } from '../../settings.js';
import { type Suggested, withLikelyMatches } from './likely-matches.js';
import { BREAK_COLUMNS, BREAK_ID, DAY_MICROS, FACTS, IS_LOSS } from './model.js';

/** How the breaks at one cutoff differ from those at the one before. A break whose facts changed is in both. */
interface Difference {
  /** The breaks that were not there before, or not with these facts. */
  opened: Relation;
  /** The earlier breaks that have ended, or whose facts changed. */
  closed: Relation;
}

/** A cutoff, with the policy that its run had. */
export interface Moment {
  cutoff: bigint;
  policy: BreakPolicy;
}

/** What became of records that left the inputs. Most runs have none of these. */
export interface LossHistory {
  /** The breaks of the files whose records are missing. */
  losses?: Relation | undefined;
  /** The same at the earlier cutoff. */
  earlierLosses?: Relation | undefined;
  /** The (source, subject) of each closed break whose records left the inputs. */
  gone?: Relation | undefined;
}

export interface History extends Difference, LossHistory {
  /** The breaks that are exactly as they were. */
  kept: Relation;
  now: Moment;
  before: Moment;
  /** Set if either cutoff has payments that are likely to be for some order. */
  suggested?: Suggested | undefined;
  accepted: readonly { breakId: string; facts: string }[];
}

export const without = (breaks: Relation, others: Relation): Relation => sql`
  SELECT ${BREAK_COLUMNS} FROM ${breaks} AS break
  ANTI JOIN ${others} AS other ON break.source = other.source AND break.subject = other.subject
    AND (break.kind, break.parent_id, break.currency, break.amount_minor, break.since, break.figures)
      IS NOT DISTINCT FROM (other.kind, other.parent_id, other.currency, other.amount_minor, other.since, other.figures)`;

const along = (breaks: Relation, more: Relation | undefined): Relation =>
  more ? sql`FROM (FROM ${breaks} UNION ALL BY NAME FROM ${more})` : breaks;

function withAcceptance(breaks: Relation, accepted: History['accepted']): Relation {
  if (accepted.length === 0) return sql`SELECT *, false AS is_accepted FROM ${breaks}`;
  const acceptances = sql`
    SELECT id, list(facts) AS accepted_facts
    FROM (SELECT unnest(${accepted.map(({ breakId }) => breakId)}) AS id, unnest(${accepted.map(({ facts }) => facts)}) AS facts)
    GROUP BY id`;
  return sql`
    SELECT ${BREAK_COLUMNS}, CASE WHEN id IS NULL THEN false ELSE ${FACTS} IN accepted_facts END AS is_accepted
    FROM ${breaks} LEFT JOIN ${acceptances} ON id = ${BREAK_ID}`;
}

/**
 * The first rule that applies decides. A break with no amount is never small, and one with no date never young. Missing
 * records are neither, since no amount of them is expected and waiting brings none back.
 */
function standingAt({ cutoff, policy }: Moment): Sql {
  const isSmall = Object.entries(policy.tolerance).map(
    ([currency, minor]) => sql`currency = ${currency} AND amount_minor <= ${BigInt(minor)}`,
  );
  return sql`
    CASE
      WHEN is_accepted THEN 'accepted'
      WHEN ${IS_LOSS} THEN 'open'
      WHEN ${joinSql([false, ...isSmall], ' OR ')} THEN 'small'
      WHEN since > ${timestamp(cutoff - BigInt(policy.graceDays) * DAY_MICROS)} THEN 'young'
      ELSE 'open'
    END`;
}

/**
 * Every break with its `standing` and its `change`. A break is also new when it comes into the open, because it has
 * outgrown its grace, its tolerance or its acceptance: otherwise nobody would ever be told of it.
 */
export function triaged(history: History): Relation {
  const { gone, now, before, accepted, suggested } = history;
  const acceptedIds = accepted.map(({ breakId }) => breakId);
  const { kept, ...changes } = suggested ? withLikelyMatches(history, suggested, acceptedIds) : history;
  const opened = along(changes.opened, history.losses);
  const closed = along(changes.closed, history.earlierLosses);
  const isGone = gone ? sql`${BREAK_ID} IN (SELECT ${BREAK_ID} FROM ${gone})` : false;
  const judged = (breaks: Relation, moment: Moment): Relation =>
    sql`SELECT *, ${standingAt(moment)} AS standing FROM ${withAcceptance(breaks, accepted)}`;
  return sql`
    WITH standing AS (
      SELECT ${BREAK_COLUMNS}, standing, ${standingAt(before)} AS earlier FROM ${judged(kept, now)}
      UNION ALL
      SELECT ${BREAK_COLUMNS}, standing, earlier FROM ${judged(opened, now)}
      LEFT JOIN (SELECT source, subject, standing AS earlier FROM ${judged(closed, before)}) USING (source, subject)
    )
    SELECT ${BREAK_COLUMNS}, standing,
      if(earlier IS NULL OR standing = 'open' AND earlier <> 'open', 'new', 'persisting') AS change
    FROM standing
    UNION ALL
    SELECT ${BREAK_COLUMNS}, standing, if(${isGone}, 'gone', 'resolved')
    FROM ${judged(closed, before)} ANTI JOIN ${opened} USING (source, subject)`;
}
