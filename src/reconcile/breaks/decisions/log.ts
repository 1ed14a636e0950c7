import { formatInstant } from '../../../core/time.js';
import { type Decision, type DecisionKind, isOfKind } from '../../../store/decisions.js';

/** An entry of the log. It also has the details of its kind, such as `account`, `assignee` or `followUp`. */
export interface LoggedDecision {
  /** Its number. `undo` takes it as `decision:12`. */
  decision: number;
  kind: DecisionKind;
  /** What it is about: a break's id, a file's name or, for an undo, another decision. */
  id: string;
  by: string;
  /** ISO 8601, in UTC. */
  at: string;
  /** For a note, its text. */
  reason: string;
  /** The run that the person was looking at. */
  run: string;
  seal: string;
  /** The number of the decision that took it back. */
  undoneBy: number | null;
  [detail: string]: unknown;
}

export const decisionName = (position: number | string): string => `decision:${position}`;

/** `log` has the undos too. */
export function asLogged(log: readonly Decision[]): LoggedDecision[] {
  const undos = log.filter((entry) => isOfKind(entry, 'undo'));
  const undoneBy = new Map(undos.map(({ subject, position }) => [Number(subject), position]));
  return log.map(({ position, kind, subject, details, by, decidedAt, reason, run, seal }) => ({
    decision: position,
    kind,
    id: kind === 'undo' ? decisionName(subject) : subject,
    ...details,
    ...{ by, at: formatInstant(BigInt(decidedAt)), reason, run, seal },
    undoneBy: undoneBy.get(position) ?? null,
  }));
}
