import type { ComponentChildren, JSX } from 'preact';
import type { LoggedDecision } from '../../../reconcile/breaks/decisions/log.js';
import { describeDecided, verdictOf } from '../../../reconcile/breaks/decisions/text.js';
import { time } from '../../words.js';
import { KeyButton } from '../keys.js';
import { type DecisionForm, undoing } from './forms.js';
import { nameOf, type Row } from './naming.js';

interface HistoryProps {
  zone: string | null;
  each: Row;
  decide: ((form: DecisionForm) => void) | undefined;
}

/** All that people have said and decided about a break. */
export function History({ zone, each, decide }: HistoryProps): JSX.Element {
  const { acceptance, standing, decisions, notes, assignee, followUp } = each;
  const entry = (who: { by: string; at: string }, text: ComponentChildren, undo?: DecisionForm): JSX.Element => (
    <li>
      <div>
        {text}
        <small>
          {who.by}, {time(who.at, zone)}
        </small>
      </div>
      {undo && decide && (
        <KeyButton label={undo.title} onClick={() => decide(undo)}>
          Undo
        </KeyButton>
      )}
    </li>
  );
  const plans = [assignee && `Assigned to ${assignee}.`, followUp && `Follow up on ${followUp}.`].filter(Boolean);
  const caveat = standing !== 'decided' && !decisions.some(({ isPending }) => isPending) && describeDecided(each);
  return (
    <ul class="options history">
      {acceptance &&
        entry(
          acceptance,
          <>
            <strong>{standing === 'accepted' ? 'Accepted' : 'Accepted before its facts changed'}:</strong>{' '}
            {acceptance.reason}
            {acceptance.account && `. Written off to ${acceptance.account}`}
          </>,
          standing === 'accepted' ? undoing([acceptance.decision], `the acceptance of ${nameOf(each)}`) : undefined,
        )}
      {decisions.map((decision) =>
        entry(
          decision,
          `${decision.id} ${verdictOf(decision as LoggedDecision)}. ${decision.reason}`,
          undoing([decision.decision], `decision ${decision.decision}`),
        ),
      )}
      {caveat && <li class="sentence">{caveat}.</li>}
      {notes.map((note) => entry(note, note.text))}
      {plans.length > 0 && <li>{plans.join(' ')}</li>}
    </ul>
  );
}
