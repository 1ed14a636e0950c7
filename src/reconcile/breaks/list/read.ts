import { InputError } from '../../../core/errors.js';
import { option, words } from '../../../core/phrases.js';
import { type Relation, sql } from '../../../core/sql.js';
import { formatInstant } from '../../../core/time.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import type { BreakPolicy, ReconcileSettings } from '../../settings.js';
import { countBreaks } from '../count.js';
import { type DecisionsInForce, decisionsInForce } from '../decisions/in-force.js';
import type { LoggedDecision } from '../decisions/log.js';
import { inputsOf, pendingDecisions, type RunInputs, verdictsOf } from '../decisions/pending.js';
import { nothingReconciledIn } from '../nothing-reconciled.js';
import { withVerdicts } from '../rules/decided.js';
import type { BreakSort } from '../rules/model.js';
import type { BreakTally } from '../rules/tally.js';
import { type StoredBreaks, storedBreaks, tableIfAny, triagedIn } from '../stored.js';
import { type ArrivalEstimate, arrivalsOf } from './arrivals.js';
import { withOrderNumbers } from './order-numbers.js';
import {
  type Break,
  type BreakFilter,
  type BreakRow,
  breakReader,
  described,
  filtered,
  named,
  page,
} from './queries.js';
import { suggestionsOf } from './suggestions.js';
import { decisionDetails } from './to-decide.js';

export interface BreakQuery extends BreakFilter {
  /** Default: `largest`. */
  sort?: BreakSort | undefined;
  /** Default: every break that matches. */
  limit?: number | undefined;
  offset?: number | undefined;
  /** False spares reading every order and payment, and leaves out `estimate` and each `outlook`. */
  estimate?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

export interface BreakList {
  run: string;
  /** The job's name, if it has one. */
  job: string | null;
  cutoff: string;
  /** The zone in which the cutoff was given. */
  timezone: string;
  /** The offset of a cutoff that was given with no zone, such as `+01:00`. */
  offset?: string;
  /** The earlier cutoff that `change` refers to. Null in a job's first run. */
  comparedWith: string | null;
  policy: BreakPolicy;
  /** Of all the run's breaks, whatever the filter, with every decision up to now. */
  tally: BreakTally;
  /** A warning, if the run has no order, so that having no breaks proves nothing. */
  nothingReconciled?: string | undefined;
  /** The number of the job's last decision, or 0. Give it back with a decision that rests on this list. */
  lastDecision: number;
  /** The matches, rejections and choices that were made or undone since the run began. They wait for the next run. */
  pending: LoggedDecision[];
  /** Everybody to whom a break of the job is assigned. */
  assignees: string[];
  /** How many breaks match the filter. */
  matching: number;
  breaks: Break[];
  estimate: ArrivalEstimate | null;
}

export type BreakListReader<Result> = (
  overview: Omit<BreakList, 'breaks'>,
  batches: AsyncIterable<Break[]>,
) => Promise<Result>;

/** A run's breaks as they stand after all that people have decided up to now. */
async function standingNow(
  home: Home,
  stored: StoredBreaks,
  { accepted }: DecisionsInForce,
  inputs: RunInputs,
): Promise<Relation> {
  const suggestions = await tableIfAny(home, stored, 'suggestions');
  return withVerdicts(await triagedIn(home, stored, accepted), verdictsOf(inputs), suggestions);
}

/** The same, for a caller that needs only the rows. */
export const breaksNow = (home: Home, run: Run): Promise<Relation> =>
  standingNow(home, storedBreaks(home, run.id), decisionsInForce(home, run.series), inputsOf(home, run));

/** Hands `read` a list whose breaks come in batches, since there may be more than memory holds. */
export async function streamBreaks<Result>(
  home: Home,
  run: Run<ReconcileSettings>,
  options: BreakQuery,
  read: BreakListReader<Result>,
): Promise<Result> {
  const stored = storedBreaks(home, run.id);
  const cutoff = BigInt(stored.facts.now.cutoff);
  const decided = decisionsInForce(home, run.series);
  const inputs = inputsOf(home, run);
  const breaks = await standingNow(home, stored, decided, inputs);
  const numbered = await withOrderNumbers(home, run, breaks);

  return home.tables.withSession(async (session) => {
    const estimate = options.estimate === false && !options.outlook ? null : await arrivalsOf(home, run, session);
    if (options.outlook && estimate?.unavailable) {
      throw new InputError({
        code: 'no_estimate',
        problem: words`${option('outlook')} needs an estimate`,
        remedy: estimate.unavailable,
      });
    }
    const matches = filtered(described(numbered, cutoff, estimate), options, decided);
    const matching = await session.count(matches);
    const overview = {
      run: run.id,
      job: run.request.name ?? null,
      cutoff: formatInstant(cutoff),
      timezone: run.request.settings.timezone,
      ...(run.request.settings.offset && { offset: run.request.settings.offset }),
      comparedWith: stored.facts.summary.comparedWith,
      policy: stored.facts.now.policy,
      tally: await countBreaks(session, breaks, cutoff),
      nothingReconciled: nothingReconciledIn(home, run.id),
      lastDecision: decided.lastDecision,
      pending: pendingDecisions(home, run, inputs),
      assignees: [...new Set([...decided.noted.values()].flatMap(({ assignee }) => assignee ?? []))].sort(),
      matching,
      estimate,
    };
    async function* batches(): AsyncGenerator<Break[]> {
      const listed = page(matches, options.sort ?? 'largest', options.limit, options.offset);
      const asBreak = breakReader(decided, await suggestionsOf(home, run, session, { breaks, listed }));
      const withDetails = decisionDetails(home, run, inputs, options.signal);
      for await (const rows of session.batches<BreakRow>(listed)) yield withDetails(rows.map(asBreak));
    }
    return read(overview, batches());
  }, options.signal);
}

/** A run's breaks, also those that have ended, that go by one of these names. They have no `outlook`. */
export async function findBreaksIn(
  home: Home,
  run: Run,
  ids: readonly string[],
  signal?: AbortSignal,
): Promise<Break[]> {
  const stored = storedBreaks(home, run.id);
  const decided = decisionsInForce(home, run.series);
  const inputs = inputsOf(home, run);
  const numbered = await withOrderNumbers(home, run, await standingNow(home, stored, decided, inputs));
  const breaks = described(numbered, BigInt(stored.facts.now.cutoff), null);
  return home.tables.withSession(async (session) => {
    const listed = await session.materialize(page(named(breaks, ids), 'id'));
    const rows = await session.all<BreakRow>(sql`FROM ${listed} ORDER BY source, subject`);
    const asBreak = breakReader(decided, await suggestionsOf(home, run, session, { breaks, listed }));
    return decisionDetails(home, run, inputs, signal)(rows.map(asBreak));
  }, signal);
}
