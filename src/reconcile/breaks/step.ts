import { type Relation, sql } from '../../core/sql.js';
import { formatInstant } from '../../core/time.js';
import type { Session } from '../../duckdb/session.js';
import { runStep, type StepContext } from '../../steps/step.js';
import type { Run } from '../../store/runs.js';
import { versionOf } from '../rules/versions.js';
import type { ReconcileSettings } from '../settings.js';
import { countBreaks } from './count.js';
import { saveExcuses } from './excuses/save.js';
import { saveComparison } from './history/compare.js';
import { findEarlier, momentOfRun, originalOf, resultsOf } from './history/earlier.js';
import { describeRestatement, findReported } from './history/restatement.js';
import { withOrderNumbers } from './list/order-numbers.js';
import { Losses } from './losses/search.js';
import { findSequences } from './numbering.js';
import { triaged } from './rules/memory.js';
import { describeNumberGaps } from './rules/numbering.js';
import { largestOpen, type NamedBreak, openDownloads, openLosses } from './rules/tally.js';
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
    const { below, ...comparison } = await saveComparison(context, work, earlier);
    const { lostFiles, ...lost } = await losses.save(work, earlier, comparison.closed);
    const suggested = await saveSuggestions(home, work, context.run, earlier);
    const { notices, ...excused } = await saveExcuses(context, work, earlier, comparison);
    const history = { ...comparison, ...lost, ...excused, ...momentsOf(moments), suggested, accepted };
    const breaks = await work.session.materialize(triaged(history));
    const cutoff = BigInt(moments.now.cutoff);
    const numbered = await withOrderNumbers(home, context.run, breaks);
    const { largest, largestNew } = await nameLargest(work.session, numbered, cutoff);
    const summary: BreakSummary = {
      comparedWith: moments.before && formatInstant(BigInt(moments.before.cutoff)),
      ...(await countBreaks(work.session, breaks, cutoff)),
      largestNew,
      losses: lostFiles ? await work.session.all(openLosses(numbered, cutoff, LARGEST_REPORTED)) : [],
      downloads: excused.downloads ? await work.session.all(openDownloads(numbered, cutoff, LARGEST_REPORTED)) : [],
    };
    const restatement = reported && (await describeRestatement(home, work.session, reported, context.run));
    const sequences = await findSequences(home, work.session, context.run.id, earlier);
    work.needs(below);
    return {
      ...moments,
      below,
      lastDecision,
      summary,
      largest,
      lostFiles,
      restatement,
      sequences,
      notices: [...notices, ...describeNumberGaps(sequences ?? [])],
    };
  });
}
