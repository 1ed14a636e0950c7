import { type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Origin } from '../../steps/origin.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { GAP_SUBJECT } from '../bank/rules/breaks.js';
import { bankOf } from '../bank/stored.js';
import type { BankRow } from '../rows.js';
import type { ReconcileSettings } from '../settings.js';
import { settlementTable } from '../settlement/stored.js';
import { parsedFiles } from '../stored/deliveries.js';
import { isAmong } from './family.js';
import { type Place, readRows, Sources } from './origins.js';
import { lineRuleOf } from './wording.js';

/** Money by which a stated balance moved between two days, and that no line lists. It is positive if it came in. */
export interface BalanceGap {
  account: string | null;
  currency: string;
  first_day: string;
  last_day: string;
  amount_minor: bigint;
}

export interface BankStory {
  /** The line, if the story is of one. */
  lines: (BankRow & { rule: string })[];
  /** Each place where a statement lists it. */
  listings: Origin[];
  /** The ids of the payouts that it was matched to, or may belong to. */
  payouts: string[];
  gaps: BalanceGap[];
}

/** The story of each bank line that has one of the ids: where it is listed, and what it was taken for. */
export async function lineStoriesOf(
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  ids: readonly string[],
): Promise<Map<string, BankStory>> {
  const theirs = (rows: Relation): Relation => sql`FROM ${rows} WHERE ${isAmong(sql`line_id`, ids)}`;
  const bank = await settlementTable(home, run.id, 'bank');
  const lines = bank ? await readRows<BankRow>(session, theirs(bank)) : [];
  const payoutLines = lines.length > 0 && (await settlementTable(home, run.id, 'payout_lines'));
  if (!payoutLines) return new Map();

  const claims = await session.all<{ line_id: string; payout_ids: string[] }>(theirs(payoutLines));
  const { listings } = await bankOf(home, session, parsedFiles(home, run.id));
  const places = await session.all<Place & { line_id: string }>(
    sql`SELECT line_id, file_position, record_number FROM ${theirs(listings)} ORDER BY ALL`,
  );
  const origins = await new Sources(home, run).withOrigins(places, session.signal);
  const storyOf = (id: string): BankStory => ({
    lines: lines.filter(({ line_id }) => line_id === id).map((line) => ({ ...line, rule: lineRuleOf(line) })),
    listings: origins.flatMap(({ line_id, ...origin }) => (line_id === id ? origin : [])),
    payouts: claims.find(({ line_id }) => line_id === id)?.payout_ids ?? [],
    gaps: [],
  });
  return new Map(lines.map(({ line_id }) => [line_id, storyOf(line_id)]));
}

export const lineStoryOf = async (
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  id: string,
): Promise<BankStory | undefined> => (await lineStoriesOf(home, run, session, [id])).get(id);

export async function gapStoryOf(
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  subject: string,
): Promise<BankStory | undefined> {
  const all = await settlementTable(home, run.id, 'gaps');
  const its = all && sql`SELECT * EXCLUDE kind FROM ${all} WHERE ${GAP_SUBJECT} = ${subject}`;
  const gaps = its ? await readRows<BalanceGap>(session, its) : [];
  return gaps.length > 0 ? { lines: [], listings: [], payouts: [], gaps } : undefined;
}
