import { isOfKind, type NewDecision } from '../../../store/decisions.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { breaksTouchedBy, type InputDecision } from '../decisions/inputs.js';
import { asLogged, type LoggedDecision } from '../decisions/log.js';
import { inputsOf } from '../decisions/pending.js';
import { findBreaksIn } from '../list/read.js';
import { alreadyDecided } from './record.js';

/** Who decides, while looking at which run. */
export interface Decider {
  run: Run;
  by: string;
  reason: string;
  /** The job's last decision when the person read the run. */
  lastDecision: number;
  signal?: AbortSignal | undefined;
}

type Kind = InputDecision['kind'];

interface Verdict<Own extends Kind> extends Pick<NewDecision<Own>, 'kind' | 'subject' | 'details'> {
  /** Whether a decision in force on the same subject stands in the way, given who made it. */
  isBarredBy(earlier: InputDecision, isOwn: boolean): boolean;
}

/**
 * Records a match, a rejection or a choice. It refuses if somebody else has accepted the subject's break as it is, has
 * decided on it since the person looked, or has given one of the orders a payment that the run does not show yet.
 */
export async function recordInput<Own extends Kind>(
  home: Home,
  { run, by, reason, lastDecision, signal }: Decider,
  { isBarredBy, ...verdict }: Verdict<Own>,
): Promise<LoggedDecision> {
  const { subject } = verdict;
  const decision = { ...verdict, series: run.series, by, reason, run: run.id };
  const touched = breaksTouchedBy(decision);
  const facts = (await findBreaksIn(home, run, [subject], signal)).find(({ id }) => id === subject)?.facts;

  function refuseIfDecided(): void {
    const { inForce, pending } = inputsOf(home, run);
    const own = inForce.findLast((each) => each.subject === subject && isBarredBy(each, each.by === by));
    if (own) throw alreadyDecided(subject, own);
    for (const earlier of pending.filter((each) => each.by !== by && each.subject !== subject)) {
      const shared = breaksTouchedBy(earlier).find((id) => touched.includes(id));
      if (shared) throw alreadyDecided(shared, earlier);
    }
    for (const earlier of home.decisions.inForce({ series: run.series }).toReversed()) {
      if (earlier.by === by || !touched.includes(earlier.subject)) continue;
      const isAccepted = isOfKind(earlier, 'accept') && earlier.subject === subject && earlier.details.facts === facts;
      if (isAccepted || earlier.position > lastDecision) throw alreadyDecided(earlier.subject, earlier);
    }
  }
  return asLogged(home.decisions.addAll([decision], refuseIfDecided))[0] as LoggedDecision;
}
