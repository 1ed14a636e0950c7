import { formatInstant } from '../../../core/time.js';
import type { Acceptance } from '../../../store/acceptances.js';
import type { Decision } from '../../../store/decisions.js';
import type { Home } from '../../../store/home.js';

export interface BreakNote {
  by: string;
  /** ISO 8601, in UTC. */
  at: string;
  text: string;
}

/** What people have noted on a break. It stays with the break's id, whatever becomes of its facts. */
export interface Noted {
  /** Oldest first. */
  notes: BreakNote[];
  assignee: string | null;
  /** The day on which to look at it again, such as `2026-02-15`. */
  followUp: string | null;
  /** The number of the decision that last changed any of these, which `undo` takes. */
  lastNote: number | null;
}

export const nothingNoted = (): Noted => ({ notes: [], assignee: null, followUp: null, lastNote: null });

/** The decisions on a job's breaks that were not undone. */
export interface DecisionsInForce {
  /** The number of the job's last decision that these take into account, or 0. */
  lastDecision: number;
  /** Oldest first. */
  accepted: Acceptance[];
  /** By the break's id. */
  noted: Map<string, Noted>;
}

function withNote(noted: Noted, { by, decidedAt, reason: text, details, position }: Decision<'note'>): Noted {
  if (text !== '') noted.notes.push({ by, at: formatInstant(BigInt(decidedAt)), text });
  return { ...noted, ...details, lastNote: position };
}

/** As they were after a certain decision. Default: as they are now. */
export function decisionsInForce(home: Home, series: string, upTo = home.decisions.last({ series })): DecisionsInForce {
  const noted = new Map<string, Noted>();
  for (const note of home.decisions.inForce({ kind: 'note', series, upTo })) {
    noted.set(note.subject, withNote(noted.get(note.subject) ?? nothingNoted(), note));
  }
  return { lastDecision: upTo, accepted: home.acceptances.list({ series, upTo }), noted };
}
