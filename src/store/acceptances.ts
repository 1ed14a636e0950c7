import type { Decision, DecisionFilter, Decisions, NewDecision } from './decisions.js';

export interface NewAcceptance extends Pick<NewDecision, 'series' | 'by' | 'reason' | 'run'> {
  breakId: string;
  /** A hash of the break's facts. The acceptance holds only while they stay the same. */
  facts: string;
}

export interface Acceptance extends NewAcceptance {
  position: number;
  acceptedAt: number;
  seal: string;
}

type AcceptanceFilter = Pick<DecisionFilter, 'series' | 'before'> & { breakId?: string | undefined };

function asAcceptance({ kind: _kind, subject, details, decidedAt, ...same }: Decision<'accept'>): Acceptance {
  return { ...same, breakId: subject, facts: details.facts, acceptedAt: decidedAt };
}

/** The decisions that accept a break. */
export class Acceptances {
  readonly #decisions: Decisions;

  constructor(decisions: Decisions) {
    this.#decisions = decisions;
  }

  /** All or none. They are on the disk when it returns. */
  addAll(acceptances: readonly NewAcceptance[]): Acceptance[] {
    const decisions = acceptances.map(({ breakId, facts, ...same }): NewDecision<'accept'> => {
      return { ...same, kind: 'accept', subject: breakId, details: { facts } };
    });
    return this.#decisions.addAll(decisions).map(asAcceptance);
  }

  /** Those that were not undone, oldest first. */
  list({ breakId, ...filter }: AcceptanceFilter = {}): Acceptance[] {
    return this.#decisions.inForce({ ...filter, kind: 'accept', subject: breakId }).map(asAcceptance);
  }
}
