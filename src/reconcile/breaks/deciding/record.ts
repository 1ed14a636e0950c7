import { InputError } from '../../../core/errors.js';
import { formatInstant } from '../../../core/time.js';
import type { Decision, DecisionKind, NewDecision } from '../../../store/decisions.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { breaksTouchedBy } from '../decisions/inputs.js';
import { type Break, labelOf } from '../list/queries.js';

/** A person's decision on some breaks of a run. */
export interface Ruling<Kind extends DecisionKind> {
  kind: Kind;
  run: Run;
  breaks: readonly Break[];
  by: string;
  reason: string;
  detailsOf(each: Break): NewDecision<Kind>['details'];
  /** The job's last decision when the person read the breaks. */
  lastDecision: number;
  /** Whether an older decision of somebody else's also stands in the way. */
  isSettledBy?(earlier: Decision, each: Break): boolean;
}

const DEEDS: Partial<Record<DecisionKind, string>> = {
  accept: 'accepted',
  note: 'put a note on',
  match: 'matched',
  reject: 'rejected an order for',
  choose: 'chose a version of',
};

export function alreadyDecided(subject: string, { kind, by, reason, decidedAt, position }: Decision): InputError {
  const when = formatInstant(BigInt(decidedAt)).replace(/\.\d+/, '');
  return new InputError({
    code: 'already_decided',
    problem: `${by} ${DEEDS[kind] ?? 'decided on'} ${subject} at ${when}${reason ? `: ${reason}` : ''}`,
    remedy: `Nothing was recorded. Look at the break again. If that decision is wrong, undo decision:${position}.`,
  });
}

/** Records one decision for each break, all or none. It refuses if somebody else decided on one of them first. */
export function recordRuling<Kind extends DecisionKind>(home: Home, ruling: Ruling<Kind>): Decision<Kind>[] {
  const { kind, run, breaks, by, reason, lastDecision, isSettledBy } = ruling;
  const { series } = run;
  const byId = new Map(breaks.map((each) => [each.id, each]));

  function refuseIfDecided(): void {
    for (const earlier of home.decisions.inForce({ series }).toReversed()) {
      if (earlier.by === by) continue;
      for (const each of breaksTouchedBy(earlier).flatMap((id) => byId.get(id) ?? [])) {
        if (earlier.position > lastDecision || isSettledBy?.(earlier, each))
          throw alreadyDecided(labelOf(each), earlier);
      }
    }
  }
  const decisions = breaks.map((each) => ({
    ...{ kind, series, by, reason, run: run.id },
    subject: each.id,
    details: ruling.detailsOf(each),
  }));
  return home.decisions.addAll(decisions, refuseIfDecided);
}
