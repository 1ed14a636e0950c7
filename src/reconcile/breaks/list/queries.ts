import { joinSql, type Relation, type Sql, sql } from '../../../core/sql.js';
import { formatInstant } from '../../../core/time.js';
import { searchedId } from '../../../files/read/values/ids.js';
import type { Acceptance } from '../../../store/acceptances.js';
import { type DecisionsInForce, type Noted, nothingNoted } from '../decisions/in-force.js';
import type { BreakDecision } from '../decisions/text.js';
import { NAMED_BY_PARENT } from '../finders/index.js';
import { lagOf } from '../rules/arrivals.js';
import {
  ageInDays,
  BREAK_ID,
  type BreakChange,
  type BreakSort,
  type BreakStanding,
  FACTS,
  HAS_ENDED,
  hasEnded,
  MISSING_RECORDS,
  minorUnitsOf,
  STANDINGS,
} from '../rules/model.js';
import { LARGEST_FIRST, withSize } from '../rules/size.js';
import type { ArrivalEstimate, Outlook } from './arrivals.js';
import type { OrderSuggestion } from './suggestions.js';
import type { RecordVersion } from './versions.js';

export interface BreakAcceptance {
  by: string;
  /** ISO 8601, in UTC. */
  at: string;
  reason: string;
  /** Where the money is written off to. */
  account: string | null;
  /** Its number in the log, which `undo` takes. */
  decision: number;
  seal: string;
}

export interface Break extends Noted {
  /** `source:subject`. It stays the same from run to run, whatever happens to the break. */
  id: string;
  source: string;
  /** The id of the order, transaction, batch or payout; or a file's name and a currency. */
  subject: string;
  kind: string;
  /** The id of the order that it is about, or that its payment names. */
  order: string | null;
  /** The number by which staff know that order, such as `#1783`, if the shop's export gives one. */
  orderNumber: string | null;
  /** The order or capture that a transaction names; for a `likely_match`, the likeliest order. */
  parent: string | null;
  /** Null, like the amount, if the row cannot be read. */
  currency: string | null;
  /** The money in question, in minor units. */
  amount: bigint | null;
  /** How many records are missing from a file, or wait for a download. */
  records: number | null;
  /** ISO 8601, in UTC. Null, like the age, if the row has no readable time. */
  since: string | null;
  ageDays: number | null;
  change: BreakChange;
  /** A break that is resolved or gone has the standing that it last had. */
  standing: BreakStanding;
  /** In a sentence, why it is carried in, not due or waiting; for a download, what that lacks. */
  why: string | null;
  /** The id of the break under which a waiting one is counted. */
  waitsFor: string | null;
  /** An estimate, for an unpaid order. */
  outlook: Outlook | null;
  /** Up to three orders that a payment is likely to be for, the likeliest first. */
  suggestions: OrderSuggestion[];
  /** For a `conflicting_id`, the versions among which a person can choose. */
  versions: RecordVersion[];
  /** The matches, rejections and choices in force that bear on it. */
  decisions: BreakDecision[];
  /** A hash of what is known about the break. An acceptance holds while it stays the same. */
  facts: string;
  /** If there is one and the standing is not `accepted`, the facts have changed since. */
  acceptance: BreakAcceptance | null;
}

export interface BreakFilter {
  /** Default: `open`, or any if breaks that are resolved or gone are asked for. */
  standing?: readonly BreakStanding[] | undefined;
  /** Default: `new` and `persisting`. */
  change?: readonly BreakChange[] | undefined;
  kind?: readonly string[] | undefined;
  currency?: readonly string[] | undefined;
  outlook?: Outlook | undefined;
  /** Part of the break's id, its parent's, its order's number or the id that it waits for, in either case. */
  search?: string | undefined;
  minAgeDays?: number | undefined;
  maxAgeDays?: number | undefined;
  /** In major units, such as `0.50`. It needs exactly one `currency`. */
  maxAmount?: string | undefined;
  /** In either case. */
  assignee?: string | undefined;
  /** Those that are to be followed up on this day or earlier, such as `2026-02-15`. */
  followUpBy?: string | undefined;
}

const ORDERS: Record<BreakSort, Sql> = {
  largest: LARGEST_FIRST,
  smallest: sql`size NULLS LAST, source, subject`,
  oldest: sql`since NULLS LAST, source, subject`,
  newest: sql`since DESC NULLS LAST, source, subject`,
  kind: sql`kind, ${LARGEST_FIRST}`,
  id: sql`source, subject`,
};

/** Adds each break's `age` and `outlook`. */
export function described(breaks: Relation, cutoff: bigint, estimate: ArrivalEstimate | null): Relation {
  const expected = estimate?.days.filter((day) => day.outlook === 'expected').map((day) => day.lag) ?? [];
  return sql`
    SELECT *, ${ageInDays(cutoff)} AS age,
      CASE WHEN ${estimate?.unavailable === null} AND kind = 'unpaid' AND why IS NULL AND NOT ${HAS_ENDED} THEN
        if(list_contains(${expected}::INTEGER[], ${lagOf(sql`since`, cutoff)}), 'expected', 'overdue')
      END AS outlook
    FROM ${breaks}`;
}

export function filtered(breaks: Relation, filter: BreakFilter, { noted }: DecisionsInForce): Relation {
  const { change = ['new', 'persisting'], kind, outlook, search, maxAmount, assignee, followUpBy } = filter;
  const currency = filter.currency?.map((code) => code.toUpperCase());
  const isNoted = (holds: (each: Noted) => boolean): Sql => {
    const ids = [...noted].flatMap(([id, each]) => (holds(each) ? [id] : []));
    return sql`${BREAK_ID} IN (SELECT unnest(${ids}::VARCHAR[]))`;
  };
  const { standing = change.some(hasEnded) ? STANDINGS : ['open'], minAgeDays, maxAgeDays } = filter;
  const among = (column: Sql, values: readonly string[]): Sql => sql`${column} IN (${joinSql([...values, null])})`;
  const conditions = [
    among(sql`standing`, standing),
    among(sql`change`, change),
    kind && among(sql`kind`, kind),
    currency && among(sql`currency`, currency),
    outlook && sql`outlook = ${outlook}`,
    search &&
      sql`contains(lower(concat_ws(' ', ${BREAK_ID}, parent_id, order_number, waits_for)), lower(${searchedId(search.trim())}))`,
    minAgeDays !== undefined && sql`age >= ${minAgeDays}`,
    maxAgeDays !== undefined && sql`age <= ${maxAgeDays}`,
    maxAmount && sql`amount_minor <= ${minorUnitsOf(maxAmount, currency?.[0] ?? '')}`,
    assignee && isNoted((each) => each.assignee?.toLowerCase() === assignee.toLowerCase()),
    followUpBy && isNoted(({ followUp }) => followUp !== null && followUp <= followUpBy),
  ];
  const given = conditions.filter((condition): condition is Sql => Boolean(condition));
  return sql`FROM ${breaks} WHERE ${joinSql(given, ' AND ')}`;
}

/** A break in a sentence: its id, and its order's number if it has one. */
export const labelOf = ({ id, orderNumber }: { id: string; orderNumber?: string | null }): string =>
  orderNumber ? `${orderNumber} (${id})` : id;

/** What a person may call a break: its id, its subject, the processor's id for a batch or payout, or a file. */
export const namesOf = ({ id, source, subject, parent }: Break): (string | null)[] =>
  NAMED_BY_PARENT.includes(source) ? [id, subject, parent] : [id, subject];

/** The breaks that have one of these among their `namesOf`, all that are about an `order:ID`, the disputes of a `capture:ID`, and all that wait for a `waiting:ID`. */
export const named = (breaks: Relation, names: readonly string[]): Relation => sql`
  WITH name AS (SELECT unnest(${names}::VARCHAR[]))
  FROM ${breaks}
  WHERE ${BREAK_ID} IN (FROM name) OR subject IN (FROM name)
    OR source IN ${NAMED_BY_PARENT} AND parent_id IN (FROM name)
    OR 'order:' || order_id IN (FROM name) OR 'waiting:' || waits_for IN (FROM name)
    OR source = 'dispute' AND 'capture:' || split_part(subject, ':', 2) IN (FROM name)`;

export type BreakRow = Omit<Break, 'since' | 'acceptance' | 'suggestions' | 'versions' | 'decisions' | keyof Noted> & {
  micros: bigint | null;
};

export function page(breaks: Relation, sort: BreakSort, limit: number | null = null, offset = 0): Relation {
  return sql`
    SELECT ${BREAK_ID} AS id, source, subject, kind, order_id AS "order", order_number AS "orderNumber",
      parent_id AS parent, currency, amount_minor AS amount,
      ${MISSING_RECORDS} AS records, epoch_us(since) AS micros, age AS "ageDays", change, standing, outlook, ${FACTS} AS facts,
      why, waits_for AS "waitsFor"
    FROM (FROM ${withSize(breaks)} ORDER BY ${ORDERS[sort]} LIMIT ${limit} OFFSET ${offset})`;
}

export function acceptanceOf({ by, acceptedAt, reason, account, position, seal }: Acceptance): BreakAcceptance {
  return { by, at: formatInstant(BigInt(acceptedAt)), reason, account: account ?? null, decision: position, seal };
}

/** Makes a break of a row, with the latest acceptance of its facts, or else of its id. */
export function breakReader(
  { accepted, noted }: DecisionsInForce,
  suggestionsOf: (id: string) => OrderSuggestion[],
): (row: BreakRow) => Break {
  const ofId = new Map(accepted.map((entry) => [entry.breakId, entry]));
  const ofFacts = new Map(accepted.map((entry) => [entry.facts + entry.breakId, entry]));
  return ({ micros, ...row }) => {
    const entry = ofFacts.get(row.facts + row.id) ?? ofId.get(row.id);
    const since = micros === null ? null : formatInstant(micros);
    return Object.assign(
      row,
      {
        since,
        suggestions: hasEnded(row.change) ? [] : suggestionsOf(row.id),
        versions: [],
        decisions: [],
        acceptance: entry ? acceptanceOf(entry) : null,
      },
      noted.get(row.id) ?? nothingNoted(),
    );
  };
}
