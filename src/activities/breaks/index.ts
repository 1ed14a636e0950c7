import { formatInstant } from '../../formats/time.js';
import { type BreakFacts, type BreakSummary, momentsOf } from '../../results/breaks/stored.js';
import { triaged } from '../../rules/breaks/memory.js';
import { BREAK_ID, BREAK_RULES } from '../../rules/breaks/model.js';
import { breakTally, LARGEST_FIRST, type TallyLine, tallyLines } from '../../rules/breaks/tally.js';
import type { ReconcileSettings } from '../../rules/reconcile/settings.js';
import { type Relation, sql } from '../../tables/sql.js';
import { runStep, type StepContext } from '../step.js';
import { saveComparison } from './compare.js';
import { findEarlier, momentOfRun, originalOf, resultKeys, wasKnownTo } from './earlier.js';

const LARGEST_NAMED = 5;

const largestNew = (breaks: Relation): Relation => sql`
  SELECT ${BREAK_ID} AS id, kind, subject, currency, amount_minor::VARCHAR AS amount
  FROM ${breaks} WHERE change = 'new' AND standing = 'open' ORDER BY ${LARGEST_FIRST} LIMIT ${LARGEST_NAMED}`;

/**
 * Finds what does not agree, and compares it with the job's earlier cutoff. It is the one step that depends on other
 * runs, on policies and on acceptances, and no result table depends on it.
 */
export async function findBreaks(context: StepContext<ReconcileSettings>): Promise<void> {
  const { home } = context;
  const run = originalOf(home, context.run);
  const earlier = await findEarlier(home, run);
  const moments = { now: momentOfRun(run), before: earlier ? momentOfRun(earlier.run) : null };
  const accepted = home.acceptances
    .list({ series: run.series })
    .filter(({ acceptedAt }) => wasKnownTo(run, acceptedAt))
    .map(({ breakId, facts }) => ({ breakId, facts }));
  const dependsOn = [resultKeys(home, context.run), earlier && resultKeys(home, earlier.run), moments, accepted];

  await runStep(context, { name: 'breaks', version: BREAK_RULES, dependsOn }, async (work): Promise<BreakFacts> => {
    const { below, ...comparison } = await saveComparison(context, work, earlier);
    const breaks = triaged({ ...comparison, ...momentsOf(moments), accepted });
    const summary: BreakSummary = {
      comparedWith: moments.before && formatInstant(BigInt(moments.before.cutoff)),
      ...breakTally(await work.session.all<TallyLine>(tallyLines(breaks, BigInt(moments.now.cutoff)))),
      largestNew: await work.session.all(largestNew(breaks)),
    };
    work.needs(below);
    return { ...moments, below, summary };
  });
}
