import { joinSql, type Relation, sql } from '../../../core/sql.js';
import { DOWNLOAD_SOURCE, EXCUSED_STANDINGS } from './excuses/model.js';
import {
  ageInDays,
  BREAK_ID,
  type BreakChange,
  type BreakStanding,
  ENDINGS,
  HAS_ENDED,
  hasEnded,
  IS_LOSS,
  MISSING_RECORDS,
} from './model.js';
import { LARGEST_FIRST, withSize } from './size.js';

const AGE_BUCKETS = [
  { label: '0-1 days', fromDays: 0 },
  { label: '2-7 days', fromDays: 2 },
  { label: '8-30 days', fromDays: 8 },
  { label: '31-90 days', fromDays: 31 },
  { label: 'over 90 days', fromDays: 91 },
] as const;

const UNDATED = 'no date';

/** A break as JSON, for an alert or a report. */
export interface NamedBreak {
  id: string;
  kind: string;
  subject: string;
  /** The number by which staff know its order, such as `#1783`, if the shop's export gives one. */
  orderNumber?: string | null;
  currency: string | null;
  /** Minor units as text. */
  amount: string | null;
  /** How many records are missing from a file, or wait for a download. */
  records?: number | null;
  /** What a download lacks, in a sentence. */
  why?: string | null;
  ageDays: number | null;
  change: BreakChange;
}

/** These take breaks that have an `order_number`. The largest are picked first, so that only they are put into words. */
export const largestOpen = (triaged: Relation, cutoff: bigint, limit: number): Relation => sql`
  SELECT ${BREAK_ID} AS id, kind, subject, order_number AS "orderNumber", currency, amount_minor::VARCHAR AS amount,
    ${MISSING_RECORDS} AS records, ${ageInDays(cutoff)} AS "ageDays", change, why
  FROM (FROM ${withSize(triaged)} WHERE standing = 'open' AND NOT ${HAS_ENDED} ORDER BY ${LARGEST_FIRST} LIMIT ${limit})
  ORDER BY ${LARGEST_FIRST}`;

/** The open breaks of files whose records are missing. */
export const openLosses = (triaged: Relation, cutoff: bigint, limit: number): Relation =>
  largestOpen(sql`FROM ${triaged} WHERE ${IS_LOSS}`, cutoff, limit);

export const openDownloads = (triaged: Relation, cutoff: bigint, limit: number): Relation =>
  largestOpen(sql`FROM ${triaged} WHERE source = ${DOWNLOAD_SOURCE}`, cutoff, limit);

export const carriedInBatches = (excuses: Relation): Relation =>
  sql`FROM ${excuses} WHERE source = 'batch' AND excuse = 'carried_in'`;

export interface TallyLine {
  change: BreakChange;
  standing: BreakStanding;
  kind: string;
  currency: string | null;
  bucket: string;
  breaks: bigint;
  minor: bigint | null;
}

export function tallyLines(triaged: Relation, cutoff: bigint): Relation {
  const oldestFirst = [...AGE_BUCKETS].reverse();
  const buckets = oldestFirst.map(({ label, fromDays }) => sql`WHEN age >= ${fromDays} THEN ${label}`);
  return sql`
    SELECT change, standing, kind, currency, CASE ${joinSql(buckets, ' ')} ELSE ${UNDATED} END AS bucket,
      count(*) AS breaks, sum(amount_minor) AS minor
    FROM (SELECT *, ${ageInDays(cutoff)} AS age FROM ${triaged}) GROUP BY ALL`;
}

interface BreakTotal {
  breaks: number;
  /** Minor units as text, by currency. */
  money: Record<string, string>;
}

/** `new` and `persisting` are the open breaks. With the other standings they are all that there are. */
export const GROUPS = [
  'new',
  'persisting',
  ...EXCUSED_STANDINGS,
  'young',
  'small',
  'accepted',
  'decided',
  ...ENDINGS,
] as const;
type BreakGroup = (typeof GROUPS)[number];

export interface BreakTally extends Record<BreakGroup | 'open', number> {
  /** How many of the resolved breaks had been open, if some had not. */
  resolvedFromOpen?: number;
  /** The money in each group: minor units as text, by currency. `open` is what is at stake: it counts each cause once. */
  money: Record<BreakGroup | 'open', BreakTotal['money']>;
  /** The open breaks by age, youngest first. */
  ages: ({ label: string } & BreakTotal)[];
  /** The open breaks by kind. */
  kinds: ({ kind: string } & BreakTotal)[];
}

function groupOf({ change, standing }: TallyLine): BreakGroup {
  return hasEnded(change) || standing === 'open' ? change : standing;
}

function totalOf(lines: readonly TallyLine[]): BreakTotal {
  const sums = new Map<string, bigint>();
  for (const { currency, minor } of lines) {
    if (currency !== null && minor !== null) sums.set(currency, (sums.get(currency) ?? 0n) + minor);
  }
  return {
    breaks: lines.reduce((sum, line) => sum + Number(line.breaks), 0),
    money: Object.fromEntries([...sums.keys()].sort().map((currency) => [currency, String(sums.get(currency))])),
  };
}

export function breakTally(lines: readonly TallyLine[]): BreakTally {
  const open = lines.filter((line) => line.standing === 'open' && !hasEnded(line.change));
  const totals = [
    ['open', totalOf(open)] as const,
    ...GROUPS.map((group) => [group, totalOf(lines.filter((line) => groupOf(line) === group))] as const),
  ];
  const labels: string[] = AGE_BUCKETS.map(({ label }) => label);
  if (open.some((line) => line.bucket === UNDATED)) labels.push(UNDATED);
  const kinds = [...new Set(open.map((line) => line.kind))].sort();
  const resolved = lines.filter(({ change }) => change === 'resolved');
  const hadBeenOpen = resolved.filter(({ standing }) => standing === 'open');
  return {
    ...Object.fromEntries(totals.map(([group, total]) => [group, total.breaks])),
    ...(hadBeenOpen.length < resolved.length && { resolvedFromOpen: totalOf(hadBeenOpen).breaks }),
    money: Object.fromEntries(totals.map(([group, total]) => [group, total.money])),
    ages: labels.map((label) => ({ label, ...totalOf(open.filter((line) => line.bucket === label)) })),
    kinds: kinds.map((kind) => ({ kind, ...totalOf(open.filter((line) => line.kind === kind)) })),
  } as BreakTally;
}
