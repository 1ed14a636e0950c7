import type { Decision, DecisionFilter, Decisions } from './decisions.js';

export interface Acceptance extends Pick<Decision, 'series' | 'by' | 'reason' | 'run' | 'position' | 'seal'> {
  breakId: string;
  /** A hash of the break's facts. The acceptance holds only while they stay the same. */
  facts: string;
  /** Where the money is written off to. */
  account?: string;
  acceptedAt: number;
}

type AcceptanceFilter = Pick<DecisionFilter, 'series' | 'before' | 'upTo'> & { breakId?: string | undefined };

export function asAcceptance({ kind: _kind, subject, details, decidedAt, ...same }: Decision<'accept'>): Acceptance {
  return { ...same, breakId: subject, ...details, acceptedAt: decidedAt };
}

/** The decisions that accept a break. */
export class Acceptances {
  readonly #decisions: Decisions;

  constructor(decisions: Decisions) {
    this.#decisions = decisions;
  }

  /** Those that were not undone, oldest first. */
  list({ breakId, ...filter }: AcceptanceFilter = {}): Acceptance[] {
    return this.#decisions.inForce({ ...filter, kind: 'accept', subject: breakId }).map(asAcceptance);
  }
}
