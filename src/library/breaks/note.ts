import { badOption } from '../../core/errors.js';
import { checkOptions } from '../../core/options/schema.js';
import { option, words } from '../../core/phrases.js';
import { recordRuling } from '../../reconcile/breaks/deciding/record.js';
import { decisionsInForce } from '../../reconcile/breaks/decisions/in-force.js';
import { breaksNamed } from '../../reconcile/breaks/list/choose.js';
import type { Break } from '../../reconcile/breaks/list/queries.js';
import { readingHome } from '../../runs/with-home.js';
import type { Home } from '../../store/home.js';
import { type DecisionOptions, whoDecides } from '../decider.js';
import { type BreakDecisionOptions, reconciliationIn } from './list.js';
import { NONE, NOTE_OPTIONS } from './options.js';

/** What is left out stays as it was. */
export interface NoteOptions extends BreakDecisionOptions, Pick<DecisionOptions, 'by'> {
  /** A note to add to those that the break has. */
  text?: string | undefined;
  /** Who is to deal with it, or `none`. */
  assignee?: string | undefined;
  /** The day on which to look at it again, such as `2026-02-15`, or `none`. */
  followUp?: string | undefined;
}

const unlessNone = (value: string): string | null => (value.trim().toLowerCase() === NONE ? null : value.trim());

/** Records a note, an assignee or a follow-up date on some breaks. They stay open. */
export function noteBreaks(names: readonly string[], options: NoteOptions): Promise<Break[]> {
  return readingHome(options, (home) => noteBreaksIn(home, names, options));
}

/** The same in a home that is already open. */
export async function noteBreaksIn(home: Home, names: readonly string[], options: NoteOptions): Promise<Break[]> {
  const { text = '', assignee, followUp, signal } = checkOptions(NOTE_OPTIONS, options);
  if (!(text || assignee || followUp)) {
    const remedy = words`Give at least one of ${option('text')}, ${option('assignee')} and ${option('followUp')}.`;
    throw badOption('there is nothing to note', remedy);
  }
  const details = {
    ...(assignee && { assignee: unlessNone(assignee) }),
    ...(followUp && { followUp: unlessNone(followUp) }),
  };
  const by = whoDecides(options);
  const run = await reconciliationIn(home, options);
  const { lastDecision = home.decisions.last(run) } = options;
  const breaks = await breaksNamed(home, run, names, signal);
  recordRuling(home, { kind: 'note', run, breaks, by, reason: text.trim(), lastDecision, detailsOf: () => details });
  const { noted } = decisionsInForce(home, run.series);
  return breaks.map((each) => ({ ...each, ...noted.get(each.id) }));
}
