import type { ComponentChildren, JSX } from 'preact';
import { plural } from '../../../core/words.js';
import { STANDING_TITLES, wordsOf } from '../../../reconcile/breaks/catalogue.js';
import { hasEnded } from '../../../reconcile/breaks/rules/model.js';
import type { LineText } from '../../../reconcile/statements/texts.js';
import type { TitledRun } from '../../../server/results.js';
import { ofRun, useApi } from '../../api.js';
import { inPlainWords } from '../../plain-words.js';
import { type Params, sameRun, tracePath, withQuery } from '../../route.js';
import { amountOf, time } from '../../words.js';
import { AddFilesLink, lacksFiles } from '../add-files.js';
import { KeyButton } from '../keys.js';
import { Badge } from '../layout.js';
import { accepting, assigning, type DecisionForm, matching, noting } from './forms.js';
import { History } from './history.js';
import { LACKING_KINDS, UNPLACED_KINDS } from './match-fields.js';
import { nameOf, nounOf, type Row } from './naming.js';
import { makingRule, sayingOf } from './rule-form.js';

export interface BreakProps {
  run: TitledRun;
  each: Row;
  /** Absent if the reader cannot decide on this break. */
  decide: ((form: DecisionForm) => void) | undefined;
}

interface CardProps extends BreakProps {
  assignees?: string[];
  /** Whether its buttons answer to keys. Only one break on a page can. */
  hasKeys?: boolean;
  /** More links, after the buttons. */
  children?: ComponentChildren;
}

export const isSettled = ({ standing, change }: Row): boolean =>
  standing === 'accepted' || standing === 'decided' || hasEnded(change);

const canBeMatched = ({ source, kind }: Row): boolean =>
  source === 'order' ? LACKING_KINDS.includes(kind) : UNPLACED_KINDS.includes(kind);

function Facts({ run, each, line }: BreakProps & { line: LineText | undefined }): JSX.Element {
  const { id, kind, source, standing, change, since, ageDays, records, outlook, why, waitsFor } = each;
  const isOpen = standing === 'open' && !hasEnded(change);
  const facts = [
    since && `since ${time(since, run.timezone)}`,
    ageDays !== null && plural(ageDays, 'day'),
    records !== null && plural(records, 'record'),
  ];
  const inReview = (params: Params): string => withQuery('/breaks', { ...sameRun(run.id), ...params });
  return (
    <>
      <header>
        <h2>{wordsOf(kind).title}</h2>
        <b title={`The amount is ${wordsOf(kind).amount}.`}>{amountOf(each)}</b>
      </header>
      {line && <strong>{sayingOf(line)}</strong>}
      <p class="quiet">
        {nounOf(each)} <a href={tracePath(run.id, id)}>{nameOf(each)}</a>
        {['', ...facts.filter(Boolean)].join(' · ')}{' '}
        {hasEnded(change) ? (
          <Badge label={change} />
        ) : (
          !isOpen && <span class="badge">{STANDING_TITLES[standing]}</span>
        )}
        {outlook && <Badge label={outlook} />}
      </p>
      <p>
        {wordsOf(kind).meaning} {why} {isOpen && inPlainWords(wordsOf(kind).remedy)}{' '}
        {waitsFor && <a href={inReview({ break: waitsFor })}>See what it waits for.</a>}
        {isOpen && source === 'download' && <a href={inReview({ view: 'waiting', search: id })}>See what waits.</a>}
      </p>
    </>
  );
}

/** One break: what it is, what can be done about it, and what people have said. */
export function BreakCard({ assignees, hasKeys, children, ...props }: CardProps): JSX.Element {
  const { run, each } = props;
  const decide = hasEnded(each.change) ? undefined : props.decide;
  const isOfLine = each.source === 'bank' && !hasEnded(each.change);
  const line = useApi<LineText>(isOfLine ? ofRun(run.id, '/bank-line', { id: each.subject }) : null).data;
  const needsWork = !isSettled(each);
  const button = (shortcut: string, text: string, form: DecisionForm): JSX.Element | undefined =>
    decide && (
      <KeyButton shortcut={hasKeys ? shortcut : undefined} onClick={() => decide(form)}>
        {text}
      </KeyButton>
    );
  return (
    <div class="card stack break-card">
      <Facts {...props} line={line} />
      <div class="row">
        {needsWork && lacksFiles(each) && <AddFilesLink name={run.name} />}
        {needsWork && button('A', 'Accept', accepting([each]))}
        {needsWork && canBeMatched(each) && button('M', 'Match', matching(each))}
        {needsWork && line && button('B', 'Make a rule', makingRule(line))}
        {button('S', 'Assign', assigning([each], assignees))}
        {button('N', 'Note', noting([each]))}
        {children}
      </div>
      <History zone={run.timezone} each={each} decide={decide} />
    </div>
  );
}
