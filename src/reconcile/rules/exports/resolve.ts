import { type Relation, type Sql, sql, unionAll } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import { type ByFeed, byFeed, byFeedInTurn, FEEDS, type Feed } from '../deliveries.js';
import { type CaptureGroups, groupedRefunds, groupMembers, NO_GROUPS } from './capture-groups.js';
import { IS_FROM_EXPORT } from './entries.js';
import { asRecords } from './revisions.js';
import type { Condition, ExportRule } from './rule.js';
import { EXPORT_RULES } from './rule-list.js';

export interface Resolution {
  /** For each feed on which some rule ran: all its records that are not simply their one delivery. */
  amended: Partial<ByFeed<Relation>>;
  groups: CaptureGroups;
}

const replacing = (records: Relation, replacements: Relation): Relation =>
  sql`FROM ${records} ANTI JOIN ${replacements} USING (record_id) UNION ALL BY NAME FROM ${replacements}`;

/** The rules that have something to do. One query tests every condition, and it reads only what exports delivered. */
async function rulesWithWork(session: Session, eligible: ByFeed<Relation>): Promise<ExportRule[]> {
  const conditions = EXPORT_RULES.flatMap(({ when }) => when);
  const testsOf = (feed: Feed): Sql[] => {
    const tests = conditions.flatMap((condition) => condition[feed] ?? []);
    return [...new Map(tests.map((test) => [test.text, test])).values()];
  };
  const tests = byFeed(testsOf);
  const resultsOf = (feed: Feed): Relation => sql`
    SELECT ${feed} AS feed, ${tests[feed].map((test) => sql`bool_or(${test})`)} AS passed
    FROM ${eligible[feed]} WHERE ${IS_FROM_EXPORT}`;
  const results = await session.all<{ feed: Feed; passed: (boolean | null)[] }>(unionAll(FEEDS.map(resultsOf)));

  const holds = (condition: Condition): boolean =>
    results.some(({ feed, passed }) => passed[tests[feed].findIndex(({ text }) => text === condition[feed]?.text)]);
  return EXPORT_RULES.filter(({ when }) => when.every(holds));
}

export interface Unresolved {
  eligible: ByFeed<Relation>;
  /** The records of the ids that were delivered more than once. */
  repeated: ByFeed<Relation>;
  cutoff: bigint;
  /** About how many deliveries there are. */
  size: number;
}

// Up to this many deliveries, planning to read their files for each rule takes longer than copying them once.
const FEW_DELIVERIES = 20_000;

/** Applies the rules for exports in turn. */
export async function resolve(session: Session, unresolved: Unresolved): Promise<Resolution> {
  const { repeated, cutoff, size } = unresolved;
  const rules = await rulesWithWork(session, unresolved.eligible);
  const isWorthCopying = rules.length > 0 && size <= FEW_DELIVERIES;
  const eligible = isWorthCopying
    ? await byFeedInTurn((feed) => session.materialize(unresolved.eligible[feed]))
    : unresolved.eligible;

  const resolution: Resolution = { amended: {}, groups: NO_GROUPS };
  for (const rule of rules) {
    const amended = { ...repeated, ...resolution.amended };
    const records = byFeed((feed) => replacing(asRecords(eligible[feed]), amended[feed]));
    const groupCaptures = async (): Promise<CaptureGroups> => {
      const members = await session.materialize(groupMembers(records.capture, records.refund));
      resolution.groups = { members, refunds: await session.materialize(groupedRefunds(members, records.refund)) };
      return resolution.groups;
    };
    const changes = await rule.changes({ cutoff, eligible, records, amended, groupCaptures });
    resolution.amended[rule.feed] = await session.materialize(sql`
      WITH changed AS MATERIALIZED (${changes}) FROM ${replacing(amended[rule.feed], sql`FROM changed`)}`);
  }
  return resolution;
}
