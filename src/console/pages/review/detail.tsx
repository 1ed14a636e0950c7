import type { ComponentChildren, JSX } from 'preact';
import type { Explanation } from '../../../audit/index.js';
import { STANDING_TITLES, wordsOf } from '../../../reconcile/breaks/catalogue.js';
import type { LoggedDecision } from '../../../reconcile/breaks/decisions/log.js';
import { describeDecided, verdictOf } from '../../../reconcile/breaks/decisions/text.js';
import { hasEnded } from '../../../reconcile/breaks/rules/model.js';
import { ofRun, useApi } from '../../api.js';
import { accepting, assigning, type DecisionForm, matching, noting, undoing } from '../../parts/deciding/forms.js';
import { LACKING_KINDS, UNPLACED_KINDS } from '../../parts/deciding/match-fields.js';
import { amountOf, nameOf, type Row } from '../../parts/deciding/naming.js';
import { makingRule } from '../../parts/deciding/rule-form.js';
import { KeyButton } from '../../parts/keys.js';
import { Badge, CardHeading } from '../../parts/layout.js';
import { Loaded, Notices } from '../../parts/states.js';
import { inPlainWords } from '../../plain-words.js';
import { sameRun, tracePath, withQuery } from '../../route.js';
import { plural, time, words } from '../../words.js';
import { Story } from '../trace-story.js';
import { Links, Suggestions, Versions } from './options.js';

interface DetailProps {
  run: string;
  zone: string;
  each: Row;
  assignees: string[];
  /** Absent for an auditor. */
  decide: ((form: DecisionForm) => void) | undefined;
}

/** The buttons stand beside the advice, so it need not name the commands that do the same. */
const remedyOf = ({ kind }: Row): string => inPlainWords(wordsOf(kind).remedy.replace(/ with "daybook \w+"/g, ''));

const NOUNS: Record<string, string> = {
  refunds: 'Order',
  capture: 'Payment',
  bank: 'Bank line',
  dispute: 'Dispute on',
};

const canBeMatched = ({ source, kind }: Row): boolean =>
  source === 'order' ? LACKING_KINDS.includes(kind) : UNPLACED_KINDS.includes(kind);

function Facts({ run, zone, each }: DetailProps): JSX.Element {
  const { kind, source, standing, change, since, ageDays, records, outlook, why, waitsFor } = each;
  const isOpen = standing === 'open' && !hasEnded(change);
  const facts = [
    since && `since ${time(since, zone)}`,
    ageDays !== null && plural(ageDays, 'day'),
    records !== null && plural(records, 'record'),
  ];
  return (
    <>
      <header>
        <h2>{wordsOf(kind).title}</h2>
        <b title={`The amount is ${wordsOf(kind).amount}.`}>{amountOf(each)}</b>
      </header>
      <p class="quiet">
        {NOUNS[source] ?? words(source)} <a href={tracePath(run, each.id)}>{nameOf(each)}</a>
        {['', ...facts.filter(Boolean)].join(' · ')}{' '}
        {hasEnded(change) ? (
          <Badge label={change} />
        ) : (
          !isOpen && <span class="badge">{STANDING_TITLES[standing]}</span>
        )}
        {outlook && <Badge label={outlook} />}
      </p>
      <p>
        {wordsOf(kind).meaning} {why} {isOpen && remedyOf(each)}{' '}
        {waitsFor && <a href={withQuery('/breaks', { ...sameRun(run), break: waitsFor })}>See what it waits for.</a>}
      </p>
    </>
  );
}

/** All that people have said and decided about a break. */
function History({ zone, each, decide }: DetailProps): JSX.Element {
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

/** One break: what it is, what can be done about it, and its story down to the rows of the files. */
export function BreakDetail(props: DetailProps): JSX.Element {
  const { run, zone, each, assignees } = props;
  const story = useApi<Explanation>(ofRun(run, '/explain', { id: each.id }));
  const decide = hasEnded(each.change) ? undefined : props.decide;
  const isSettled = each.standing === 'accepted' || each.standing === 'decided';
  const options = { run, zone, each, decide: isSettled ? undefined : decide };
  const bankLine = story.data?.kind === 'bank' && each.source === 'bank' ? story.data.listings[0]?.text : undefined;
  const button = (shortcut: string, text: string, form: DecisionForm): JSX.Element => (
    <KeyButton shortcut={shortcut} onClick={() => decide?.(form)}>
      {text}
    </KeyButton>
  );
  return (
    <CardHeading.Provider value="h3">
      <div class="card stack break-facts">
        <Facts {...props} />
        {decide && (
          <div class="row">
            {!isSettled && button('A', 'Accept', accepting([each]))}
            {!isSettled && canBeMatched(each) && button('M', 'Match', matching(each))}
            {!isSettled && bankLine && button('B', 'Make a rule', makingRule(bankLine))}
            {button('S', 'Assign', assigning([each], assignees))}
            {button('N', 'Note', noting([each]))}
          </div>
        )}
        <History {...props} />
      </div>
      {each.standing !== 'decided' && <Suggestions {...options} />}
      <Versions {...options} />
      <Loaded answer={story}>
        {(told) => (
          <>
            <Links {...options} story={told} />
            <Notices
              notices={'truncated' in told && told.truncated ? ['There are too many rows to list them all.'] : []}
            />
            <Story story={told} />
          </>
        )}
      </Loaded>
    </CardHeading.Provider>
  );
}
