import { type Relation, sql } from '../../core/sql.js';
import { formatInstant } from '../../core/time.js';
import { together } from '../../core/together.js';
import type { Session } from '../../duckdb/session.js';
import { runStep, type StepContext, type StepWork } from '../../steps/step.js';
import type { Run } from '../../store/runs.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import { countBreaks } from './count.js';
import { saveExcuses } from './excuses/save.js';
import { saveComparison } from './history/compare.js';
import { type Earlier, findEarlier, momentOfRun, originalOf, resultsOf } from './history/earlier.js';
import { describeRestatement, findReported } from './history/restatement.js';
import { withOrderNumbers } from './list/order-numbers.js';
import { Losses } from './losses/search.js';
import { findSequences } from './numbering.js';
import { type History, triaged } from './rules/memory.js';
import { describeNumberGaps } from './rules/numbering.js';
import { carriedInBatches, largestOpen, type NamedBreak, openDownloads, openLosses } from './rules/tally.js';
import { type BreakFacts, type BreakSummary, momentsOf } from './stored.js';
import { saveSuggestions } from './suggested.js';
import { watchFeeds } from './watch-feeds.js';

const LARGEST_REPORTED = 20;
const LARGEST_NEW_NAMED = 5;

async function nameLargest(
  session: Session,
  breaks: Relation,
  cutoff: bigint,
): Promise<Record<'largest' | 'largestNew', NamedBreak[]>> {
  const largest = await session.all<NamedBreak>(largestOpen(breaks, cutoff, LARGEST_REPORTED));
  const known = largest.filter(({ change }) => change === 'new').slice(0, LARGEST_NEW_NAMED);
  if (known.length === LARGEST_NEW_NAMED || largest.length < LARGEST_REPORTED) return { largest, largestNew: known };
  const newOnes = sql`FROM ${breaks} WHERE change = 'new'`;
  return { largest, largestNew: await session.all(largestOpen(newOnes, cutoff, LARGEST_NEW_NAMED)) };
}

/**
 * Finds what does not agree, and compares it with the job's earlier cutoff. It is the one step that depends on other
 * runs, on policies, and on acceptances and notes. No result table but `breaks` depends on it.
 */
export async function findBreaks(context: StepContext<ReconcileSettings>): Promise<void> {
  const { home } = context;
  const run = originalOf(home, context.run);
  await watchFeeds(context, run);
  const earlier = await findEarlier(home, run);
  const moments = { now: momentOfRun(run), before: earlier ? momentOfRun(earlier.run) : null };
  const lastDecision = home.decisions.last({ series: run.series, before: run.finishedAt });
  const accepted = home.acceptances.list({ series: run.series, upTo: lastDecision });
  const losses = await Losses.of(context, run);
  const reported = await findReported(home, context.run, run);
  const keysOf = (each: Run): string[] => resultsOf(home, each).map(({ key }) => key);
  const dependsOn = [
    keysOf(context.run),
    earlier && keysOf(earlier.run),
    moments,
    lastDecision,
    losses.identity,
    earlier?.breaks?.tables.losses?.sha256,
    earlier?.breaks?.tables.excuses?.sha256,
    reported?.id,
  ];
  const step = { name: 'breaks', version: versionOf('breaks'), dependsOn, compress: earlier !== undefined };

  await runStep(context, step, async (work): Promise<BreakFacts> => {
    const [{ below, lostFiles, notices, history }, sequences, restatement] = await together([
      saveHistory(context, work, earlier, losses),
      findSequences(home, work.session, context.run.id, earlier),
      reported ? describeRestatement(home, work.session, reported, context.run) : Promise.resolve(undefined),
    ]);
    const { session } = work;
    const judged = triaged({ ...history, ...momentsOf(moments), accepted });
    // Without these joins, judging the breaks for each reader is quicker than copying them once.
    const hasJoins = history.excuses || history.suggested || history.gone || accepted.length > 0;
    const breaks = hasJoins ? await session.materialize(judged) : judged;
    const cutoff = BigInt(moments.now.cutoff);
    const numbered = await withOrderNumbers(home, context.run, breaks);
    const [{ largest, largestNew }, counts] = await together([
      nameLargest(session, numbered, cutoff),
      countBreaks(session, breaks, cutoff),
    ]);
    const summary: BreakSummary = {
      comparedWith: moments.before && formatInstant(BigInt(moments.before.cutoff)),
      ...counts,
      largestNew,
      losses: lostFiles ? await session.all(openLosses(numbered, cutoff, LARGEST_REPORTED)) : [],
      downloads: history.downloads ? await session.all(openDownloads(numbered, cutoff, LARGEST_REPORTED)) : [],
    };
    work.needs(below);
    return {
      ...moments,
      below,
      lastDecision,
      summary,
      largest,
      batchesCarriedIn: history.excuses && (await session.count(carriedInBatches(history.excuses))),
      lostFiles,
      restatement,
      sequences,
      notices: [...notices, ...describeNumberGaps(sequences ?? [])],
    };
  });
}

interface SavedHistory extends Pick<BreakFacts, 'below' | 'lostFiles'> {
  history: Omit<History, 'now' | 'before' | 'accepted'>;
  notices: string[];
}

/** Saves the step's tables. */
async function saveHistory(
  context: StepContext<ReconcileSettings>,
  work: StepWork,
  earlier: Earlier | undefined,
  losses: Losses,
): Promise<SavedHistory> {
  const [{ below, ...comparison }, suggested] = await together([
    saveComparison(context, work, earlier),
    saveSuggestions(context.home, work, context.run, earlier),
  ]);
  const [{ lostFiles, ...lost }, { notices, ...excused }] = await together([
    losses.save(work, earlier, comparison.closed),
    saveExcuses(context, work, earlier, comparison),
  ]);
  return { below, lostFiles, notices, history: { ...comparison, ...lost, ...excused, suggested } };
}
