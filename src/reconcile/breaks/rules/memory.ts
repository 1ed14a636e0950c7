import { DAY_MICROS } from '../../../core/days.js';
import { joinSql, type Relation, type Sql, sql, timestamp } from '../../../core/sql.js';
import type { BreakPolicy } from '../../settings.js';
import { type Suggested, withLikelyMatches } from './likely-matches.js';
import { BREAK_COLUMNS, BREAK_ID, FACTS, IS_LOSS } from './model.js';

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

/** Why some breaks are not open. Most runs of plain feeds have none of these. */
export interface ExcuseHistory {
  excuses?: Relation | undefined;
  /** The breaks of the downloads that some wait for, and of the refunds that only those could confirm. */
  downloads?: Relation | undefined;
  /** The same two at the earlier cutoff. */
  earlierExcuses?: Relation | undefined;
  earlierDownloads?: Relation | undefined;
}

export interface History extends Difference, LossHistory, ExcuseHistory {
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

const withExcuses = (breaks: Relation, excuses: Relation | undefined): Relation =>
  excuses
    ? sql`SELECT break.*, excuse, why, waits_for FROM ${breaks} AS break LEFT JOIN ${excuses} USING (source, subject)`
    : sql`SELECT *, NULL::VARCHAR AS excuse, NULL::VARCHAR AS why, NULL::VARCHAR AS waits_for FROM ${breaks}`;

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
      WHEN excuse IS NOT NULL THEN excuse
      WHEN ${joinSql([false, ...isSmall], ' OR ')} THEN 'small'
      WHEN since > ${timestamp(cutoff - BigInt(policy.graceDays) * DAY_MICROS)} THEN 'young'
      ELSE 'open'
    END`;
}

/**
 * Every break with its `standing`, its `change`, and the `why` and `waits_for` of its excuse. A break is also new when it
 * comes into the open, having outgrown its excuse, grace, tolerance or acceptance: otherwise nobody would be told of it.
 */
export function triaged(history: History): Relation {
  const { gone, now, before, accepted, suggested } = history;
  const acceptedIds = accepted.map(({ breakId }) => breakId);
  const { kept, ...changes } = suggested ? withLikelyMatches(history, suggested, acceptedIds) : history;
  const opened = along(along(changes.opened, history.losses), history.downloads);
  const closed = along(along(changes.closed, history.earlierLosses), history.earlierDownloads);
  const isGone = gone ? sql`${BREAK_ID} IN (SELECT ${BREAK_ID} FROM ${gone})` : false;
  const judgedNow = (breaks: Relation): Relation =>
    sql`SELECT *, ${standingAt(now)} AS standing FROM ${withExcuses(withAcceptance(breaks, accepted), history.excuses)}`;
  const judgedBefore = (breaks: Relation): Relation =>
    sql`SELECT *, ${standingAt(before)} AS earlier FROM ${withExcuses(breaks, history.earlierExcuses)}`;
  const stillThere = sql`
    SELECT ${BREAK_COLUMNS}, is_accepted, standing, why AS why_now, waits_for AS waits_for_now FROM ${judgedNow(kept)}`;
  const ended = judgedBefore(withAcceptance(closed, accepted));
  return sql`
    WITH standing AS (
      SELECT ${BREAK_COLUMNS}, standing, why_now AS why, waits_for_now AS waits_for, earlier FROM ${judgedBefore(stillThere)}
      UNION ALL
      SELECT ${BREAK_COLUMNS}, standing, why, waits_for, earlier FROM ${judgedNow(opened)}
      LEFT JOIN (SELECT source, subject, earlier FROM ${ended}) USING (source, subject)
    )
    SELECT ${BREAK_COLUMNS}, standing,
      if(earlier IS NULL OR standing = 'open' AND earlier <> 'open', 'new', 'persisting') AS change, why, waits_for
    FROM standing
    UNION ALL
    SELECT ${BREAK_COLUMNS}, earlier, if(${isGone}, 'gone', 'resolved'), NULL, NULL
    FROM ${ended} ANTI JOIN ${opened} USING (source, subject)`;
}
