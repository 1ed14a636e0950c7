import { type Decision, isOfKind } from '../../../store/decisions.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import type { ReconcileSettings } from '../../settings.js';
import type { Verdicts } from '../rules/decided.js';
import { breaksTouchedBy, type InputDecision, inputsInForce } from './inputs.js';
import { asLogged, type LoggedDecision } from './log.js';

/** How a job's matches, rejections and choices stand to one of its runs. */
export interface RunInputs {
  /** All that count now. */
  inForce: InputDecision[];
  /** Those of them that the run did not have. */
  pending: InputDecision[];
  /** Those that the run had, and that count no longer. */
  withdrawn: InputDecision[];
}

export function inputsOf(home: Home, run: Run): RunInputs {
  const { lastDecision = 0 } = run.request.settings as ReconcileSettings;
  const [inForce, applied] = [inputsInForce(home, run.series), inputsInForce(home, run.series, lastDecision)];
  const missingFrom = (decisions: readonly Decision[]): ((decision: Decision) => boolean) => {
    const positions = new Set(decisions.map(({ position }) => position));
    return ({ position }) => !positions.has(position);
  };
  return { inForce, pending: inForce.filter(missingFrom(applied)), withdrawn: applied.filter(missingFrom(inForce)) };
}

export function verdictsOf({ pending }: RunInputs): Verdicts {
  const matches = pending.filter((decision) => isOfKind(decision, 'match'));
  const others = pending.filter(({ kind }) => kind !== 'match' && kind !== 'reject');
  return {
    settled: [...matches.map(({ subject }) => subject), ...others.flatMap(breaksTouchedBy)],
    paid: matches.flatMap(breaksTouchedBy),
    rejected: pending.flatMap((decision) =>
      isOfKind(decision, 'reject') ? decision.details.orders.map(({ order }) => `${decision.subject} ${order}`) : [],
    ),
  };
}

/** What the job's next run will do differently, oldest first. One that was taken back has `undoneBy`. */
export function pendingDecisions(home: Home, run: Run, { pending, withdrawn }: RunInputs): LoggedDecision[] {
  const changed = [...pending, ...withdrawn].sort((one, other) => one.position - other.position);
  if (changed.length === 0) return [];
  const undos = home.decisions.list({ series: run.series, kind: 'undo' });
  const isPending = new Set(pending.map(({ position }) => position));
  // One that a later decision has replaced needs no line beside that one.
  return asLogged([...changed, ...undos])
    .slice(0, changed.length)
    .filter(({ decision, undoneBy }) => isPending.has(decision) || undoneBy !== null);
}
