import { emptyRelation, joinSql, type Relation, type Sql, sql, unionAll } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import type { Report } from '../../../sources/layouts/source.js';
import { type Choice, choicesIn, upheld, withChosen, withoutOverruled } from '../choices.js';
import { type ByFeed, byFeed, byFeedTogether, FEEDS, type Feed } from '../deliveries.js';
import { repeatedRecords, withRepeatedId } from '../identity.js';
import { type CaptureGroups, groupedRefunds, groupMembers, NO_GROUPS } from './capture-groups.js';
import { IS_FROM_EXPORT } from './entries.js';
import { asRecords, revisedRecords } from './revisions.js';
import type { Condition, ExportRule } from './rule.js';

export interface Resolution {
  /** For each feed on which some rule ran: all its records that are not simply their one delivery. */
  amended: Partial<ByFeed<Relation>>;
  groups: CaptureGroups;
  /** Every record. One that does not count has the reason in `left_out`. */
  records: ByFeed<Relation>;
}

const replacing = (records: Relation, replacements: Relation): Relation =>
  sql`FROM ${records} ANTI JOIN ${replacements} USING (record_id) UNION ALL BY NAME FROM ${replacements}`;

/** The rules that have something to do. One query tests every condition, and it reads only what exports delivered. */
async function rulesWithWork(
  session: Session,
  eligible: ByFeed<Relation>,
  rules: readonly ExportRule[],
): Promise<ExportRule[]> {
  if (rules.length === 0) return [];
  const conditions = rules.flatMap(({ when }) => when);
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
  return rules.filter(({ when }) => when.every(holds));
}

interface Versioning {
  cutoff: bigint;
  reports: readonly Report[];
  /** Those of this feed. */
  choices: readonly Choice[];
}

/** Makes a record of each id that was delivered more than once, or else lists its conflicting variants. */
export async function recordsOfRepeatedIds(session: Session, deliveries: Relation, how: Versioning): Promise<Relation> {
  const repeats = await session.materialize(withRepeatedId(deliveries));
  const records = await recordsAmong(session, repeats, how);
  if (how.choices.length === 0) return records;
  const chosen = await recordsAmong(session, await session.materialize(upheld(repeats, how.choices)), how);
  return withChosen(records, chosen, repeats);
}

/** An export may revise a record that it has listed before. In daybook's own feeds, any difference is a conflict. */
async function recordsAmong(session: Session, repeats: Relation, { cutoff, reports }: Versioning): Promise<Relation> {
  const revisable = sql`SELECT record_id FROM ${repeats} WHERE ${IS_FROM_EXPORT}`;
  const records = [repeatedRecords(sql`FROM ${repeats} ANTI JOIN ${revisable} USING (record_id)`)];
  if (await session.hasRows(revisable)) {
    records.push(revisedRecords(sql`FROM ${repeats} SEMI JOIN ${revisable} USING (record_id)`, cutoff, reports));
  }
  return sql`FROM (${joinSql(records, ' UNION ALL BY NAME ')})`;
}

export interface Unresolved {
  eligible: ByFeed<Relation>;
  /** The records of the ids that were delivered more than once. */
  repeated: ByFeed<Relation>;
  cutoff: bigint;
  /** The links of the match step, if it made any. */
  matches?: Relation | undefined;
  choices?: readonly Choice[] | undefined;
  /** About how many deliveries there are. */
  size: number;
}

const NO_MATCHES = emptyRelation({ payment_id: 'VARCHAR' });

// Up to this many deliveries, planning to read their files for each rule takes longer than copying them once.
const FEW_DELIVERIES = 20_000;

/** Applies the rules for exports in turn. */
export async function resolve(
  session: Session,
  unresolved: Unresolved,
  all: readonly ExportRule[],
): Promise<Resolution> {
  const { repeated, cutoff, size, matches = NO_MATCHES } = unresolved;
  const possible = all.filter(({ needsMatches }) => !needsMatches || matches !== NO_MATCHES);
  const rules = await rulesWithWork(session, unresolved.eligible, possible);
  const isWorthCopying = rules.length > 0 && size <= FEW_DELIVERIES;
  // Some rules read a record's deliveries again, and must not bring back a version that was overruled.
  const standing = byFeed((feed) => withoutOverruled(unresolved.eligible[feed], choicesIn(feed, unresolved.choices)));
  const eligible = isWorthCopying ? await byFeedTogether((feed) => session.materialize(standing[feed])) : standing;

  const recordsOf = (feed: Feed, amended: Relation): Relation => replacing(asRecords(eligible[feed]), amended);
  const resolution: Resolution = {
    amended: {},
    groups: NO_GROUPS,
    records: byFeed((feed) => recordsOf(feed, repeated[feed])),
  };
  for (const rule of rules) {
    const amended = { ...repeated, ...resolution.amended };
    const { records } = resolution;
    const groupCaptures = async (): Promise<CaptureGroups> => {
      const members = await session.materialize(groupMembers(records.capture, records.refund));
      resolution.groups = { members, refunds: await session.materialize(groupedRefunds(members, records.refund)) };
      return resolution.groups;
    };
    const changes = await rule.changes({ cutoff, eligible, records, amended, matches, groupCaptures });
    const changed = await session.materialize(sql`
      WITH changed AS MATERIALIZED (${changes}) FROM ${replacing(amended[rule.feed], sql`FROM changed`)}`);
    resolution.amended[rule.feed] = changed;
    resolution.records = { ...records, [rule.feed]: recordsOf(rule.feed, changed) };
  }
  return resolution;
}
