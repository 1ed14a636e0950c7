import type { JSX } from 'preact';
import type { LoggedDecision } from '../../../reconcile/breaks/decisions/log.js';
import { verdictOf } from '../../../reconcile/breaks/decisions/text.js';
import { ofRun, useApi } from '../../api.js';
import { PAGE_ROWS, Pager } from '../../parts/controls.js';
import { type DecisionForm, undoing } from '../../parts/deciding/forms.js';
import { KeyButton } from '../../parts/keys.js';
import { Empty, Loaded } from '../../parts/states.js';
import { currentParams, tracePath } from '../../route.js';
import { time, words } from '../../words.js';

interface LogProps {
  run: string;
  zone: string;
  /** The log is read again when this changes. */
  lastDecision: number;
  decide: ((form: DecisionForm) => void) | undefined;
}

/** The decisions on a break, which has a story, and which can be undone here. */
const ON_BREAKS = ['accept', 'note', 'match', 'reject', 'choose'];

function remarksOn(entry: LoggedDecision): string {
  const { reason, account, assignee, followUp, undoneBy } = entry;
  const remarks = [
    verdictOf(entry),
    reason,
    account && `written off to ${account}`,
    assignee !== undefined && `assigned to ${assignee ?? 'nobody'}`,
    followUp !== undefined && (followUp ? `follow up on ${followUp}` : 'no follow-up'),
    undoneBy !== null && `undone by decision ${undoneBy}`,
  ];
  return remarks.filter(Boolean).join('; ');
}

/** All that was decided for the job, newest first. A match that has ended its break can still be undone here. */
export function DecisionLog({ run, zone, lastDecision, decide }: LogProps): JSX.Element {
  const answer = useApi<{ decisions: LoggedDecision[] }>(ofRun(run, '/decisions'), { version: lastDecision });
  const offset = Number(currentParams().offset ?? 0);

  function line(entry: LoggedDecision): JSX.Element {
    const { decision, kind, id, by, at, undoneBy } = entry;
    const canBeUndone = undoneBy === null && [...ON_BREAKS, 'bank_rule'].includes(kind);
    const undo = undoing([decision], `decision ${decision}`);
    return (
      <li key={decision} class={undoneBy === null ? undefined : 'quiet'}>
        <div>
          <strong>{words(kind)}</strong> {ON_BREAKS.includes(kind) ? <a href={tracePath(run, id)}>{id}</a> : id}
          <p class="sentence">{remarksOn(entry)}</p>
          <small>
            Decision {decision}, by {by}, {time(at, zone)}
          </small>
        </div>
        {decide && canBeUndone && (
          <KeyButton label={undo.title} onClick={() => decide(undo)}>
            Undo
          </KeyButton>
        )}
      </li>
    );
  }
  return (
    <Loaded answer={answer}>
      {({ decisions }) =>
        decisions.length === 0 ? (
          <Empty title="Nothing has been decided for this job" />
        ) : (
          <section class="card" aria-label="Log of decisions">
            <ol class="options">
              {(decisions as LoggedDecision[])
                .toReversed()
                .slice(offset, offset + PAGE_ROWS)
                .map(line)}
            </ol>
            <Pager matching={decisions.length} />
          </section>
        )
      }
    </Loaded>
  );
}
