import { checkOptions } from '../../core/options/schema.js';
import { decisionsNumbered, isNumbered, latestDecisionsOn, undo } from '../../reconcile/breaks/deciding/undo.js';
import { asLogged, type LoggedDecision } from '../../reconcile/breaks/decisions/log.js';
import { readingHome } from '../../runs/with-home.js';
import type { Home } from '../../store/home.js';
import { type DecisionOptions, whoAndWhy } from '../decider.js';
import { type BreakRunOptions, reconciliationIn } from './list.js';
import { RUN_OPTIONS, UNDO_OPTIONS } from './options.js';

export type { LoggedDecision };

export interface UndoOptions extends BreakRunOptions, DecisionOptions {}

/** All that people have decided for a job, oldest first, with what was undone. */
export function listDecisions(options: BreakRunOptions = {}): Promise<LoggedDecision[]> {
  return readingHome(options, (home) => listDecisionsIn(home, options));
}

export async function listDecisionsIn(home: Home, options: BreakRunOptions): Promise<LoggedDecision[]> {
  const { job } = checkOptions(RUN_OPTIONS, options);
  // A job of any kind may have forgotten a file.
  const ofJob = job !== undefined && options.run === undefined ? home.runs.latestOfJob(job) : undefined;
  const { series } = ofJob ?? (await reconciliationIn(home, options));
  return asLogged(home.decisions.list({ series }));
}

/**
 * Takes back decisions of any kind, all or none. One is named as `decision:12`, and several as `decision:12-40`. The
 * name of a break or a file stands for the latest decision on it.
 */
export function undoDecisions(names: readonly string[], options: UndoOptions): Promise<LoggedDecision[]> {
  return readingHome(options, (home) => undoDecisionsIn(home, names, options));
}

export async function undoDecisionsIn(
  home: Home,
  names: readonly string[],
  options: UndoOptions,
): Promise<LoggedDecision[]> {
  const { signal } = checkOptions(UNDO_OPTIONS, options);
  const decider = whoAndWhy(options, 'the decision is taken back');
  const numbered = names.filter(isNumbered).flatMap((name) => decisionsNumbered(home, name));
  const subjects = names.filter((name) => !isNumbered(name));
  if (subjects.length === 0) return undo(home, numbered, decider);
  const run = await reconciliationIn(home, options);
  return undo(home, [...numbered, ...(await latestDecisionsOn(home, run, subjects, signal))], decider);
}
