import { feedDeliveries, type ParsedFile, parsedFiles } from '../results/reconcile/deliveries.js';
import { FEEDS, type Feed } from '../rules/reconcile/deliveries.js';
import type { Home } from '../store/home.js';
import { type Relation, sql } from '../tables/sql.js';
import { DAY_MS } from './calendar.js';

/** How many of a feed's latest active days show its habits, and how many are too few to tell. */
const HISTORY_DAYS = { most: 60, fewest: 5 };
/** So that a feed that rests at weekends may also rest on a long one. */
const MARGIN = 1.5;

type QuietDays = Partial<Record<string, number | undefined>>;

/** The days on which a feed delivered, counted back from the cutoff: 0 is the last 24 hours before it. */
const activeDays = (deliveries: Relation, cutoff: bigint): Relation => sql`
  SELECT DISTINCT ((${cutoff} - 1 - epoch_us(received_at)) // ${BigInt(DAY_MS) * 1000n})::INTEGER AS ago
  FROM ${deliveries}
  WHERE fault IS NULL AND epoch_us(received_at) < ${cutoff}
  ORDER BY ago LIMIT ${HISTORY_DAYS.most}`;

/** For how many whole days a feed may deliver nothing, judging by its earlier pauses. */
function usualQuiet(active: readonly number[]): number {
  if (active.length < HISTORY_DAYS.fewest) return Infinity;
  const pauses = active.slice(1).map((ago, index) => ago - (active[index] as number) - 1);
  return Math.floor(Math.max(...pauses) * MARGIN);
}

/**
 * A sentence for each feed of a reconciliation that has stopped. It goes by the records and not by the files, so an
 * export that still arrives, but empty or with old rows, does not hide it.
 */
export async function silentFeeds(
  home: Home,
  run: string,
  cutoff: number,
  quietDays: QuietDays = {},
): Promise<string[]> {
  const files = parsedFiles(home, run);
  const sentences: string[] = [];
  for (const feed of FEEDS) {
    for (const [processor, delivering] of bySender(files, feed)) {
      const allowed = (processor === undefined ? undefined : quietDays[processor]) ?? quietDays[`${feed}s`];
      if (allowed === Infinity) continue;
      const query = activeDays(await feedDeliveries(home, delivering, feed), BigInt(cutoff) * 1000n);
      const rows = await home.tables.withSession((session) => session.all<{ ago: number }>(query));
      const active = rows.map(({ ago }) => ago);
      const [quiet = Infinity] = active;
      if (quiet > (allowed ?? usualQuiet(active))) sentences.push(describeSilence(feed, processor, quiet));
    }
  }
  return sentences;
}

/** A feed's files by processor, so that a busy one does not hide one that has stopped. Other files have none. */
function bySender(files: readonly ParsedFile[], feed: Feed): Map<string | undefined, ParsedFile[]> {
  const senders = new Map<string | undefined, ParsedFile[]>();
  for (const file of files.filter(({ tables }) => feed in tables)) {
    const processor = file.facts.export?.processor;
    const group = senders.get(processor) ?? [];
    group.push(file);
    senders.set(processor, group);
  }
  return senders;
}

function describeSilence(feed: Feed, processor: string | undefined, quiet: number): string {
  const days = quiet === 1 ? 'day' : `${quiet} days`;
  const span = quiet === Infinity ? 'at any time' : `in the ${days}`;
  const from = processor === undefined ? '' : ` from ${processor}`;
  return `The ${feed}s feed${from} is silent: nothing was received ${span} before the cutoff.`;
}
