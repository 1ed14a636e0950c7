import { DAY_MICROS } from '../../core/days.js';
import { type Relation, sql } from '../../core/sql.js';
import { runStep, type StepContext } from '../../steps/step.js';
import type { Run } from '../../store/runs.js';
import { allowanceOf } from '../quiet-days.js';
import { FEEDS, type Feed } from '../rules/deliveries.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import { feedDeliveries, isShopExport, type ParsedFile, parsedFiles } from '../stored/deliveries.js';
import type { SilenceFacts } from '../stored/notices.js';

/** How many of a feed's latest active days show its habits, and how many are too few to tell. */
const HISTORY_DAYS = { most: 60, fewest: 5 };
/** So that a feed that rests at weekends may also rest on a long one. */
const MARGIN = 1.5;

/** The days on which a feed delivered, counted back from the cutoff: 0 is the last 24 hours before it. */
const activeDays = (deliveries: Relation, cutoff: bigint): Relation => sql`
  SELECT DISTINCT ((${cutoff} - 1 - epoch_us(received_at)) // ${DAY_MICROS})::INTEGER AS ago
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
 * Finds each feed that has stopped, if the run asks for it. It goes by the records and not by the files, so an export
 * that still arrives, but empty or with old rows, does not hide it.
 */
export async function watchFeeds(context: StepContext<ReconcileSettings>, { startedAt }: Run): Promise<void> {
  const { home, run } = context;
  const { quietDays, cutoff } = run.request.settings;
  if (!quietDays) return;
  const files = parsedFiles(home, run.id);
  // Nothing can have arrived on the days before a cutoff that are still to come.
  const until = BigInt(cutoff) < startedAt ? BigInt(cutoff) : BigInt(startedAt);
  const dependsOn = { files: files.map((file) => file.key).sort(), until: String(until), quietDays };

  await runStep(context, { name: 'feeds', version: versionOf('feeds'), dependsOn }, async ({ session }) => {
    const facts: SilenceFacts = { silences: [] };
    for (const feed of FEEDS) {
      for (const [processor, delivering] of bySender(files, feed)) {
        const allowed = allowanceOf(quietDays, processor ?? '') ?? allowanceOf(quietDays, `${feed}s`);
        if (allowed === 'any') continue;
        const days = await session.all<{ ago: number }>(
          activeDays(await feedDeliveries(home, delivering, feed), until),
        );
        const active = days.map(({ ago }) => ago);
        const hasRows = delivering.some(({ tables }) => tables[feed]?.rows);
        // All its records are from after the cutoff, so it had not begun.
        if (active.length === 0 && hasRows) continue;
        const [quiet = Infinity] = active;
        if (quiet > (allowed ?? usualQuiet(active))) facts.silences.push(describeSilence(feed, processor, quiet));
      }
    }
    return facts;
  });
}

/** A shop's export of its orders also says what was paid or refunded on each order, but it is no feed of those. */
const givesFeed = (file: ParsedFile, feed: Feed): boolean =>
  feed in file.tables && (feed === 'order' || !isShopExport(file));

/** A feed's files by processor, so that a busy one does not hide one that has stopped. Other files have none. */
function bySender(files: readonly ParsedFile[], feed: Feed): Map<string | undefined, ParsedFile[]> {
  const senders = new Map<string | undefined, ParsedFile[]>();
  for (const file of files.filter((each) => givesFeed(each, feed))) {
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
