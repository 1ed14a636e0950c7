import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { BankOverview } from '../../../server/readers/bank.js';
import { ofRun, useApi, type Wire } from '../../api.js';
import { CatchUpStatus, useCatchUp } from '../../parts/catch-up.js';
import { Select } from '../../parts/controls.js';
import { useDesk } from '../../parts/deciding/desk.js';
import { type DecisionForm, undoing } from '../../parts/deciding/forms.js';
import { KeyButton, useKeys } from '../../parts/keys.js';
import { Card } from '../../parts/layout.js';
import { RunScope } from '../../parts/run-scope.js';
import { Empty, Loaded } from '../../parts/states.js';
import { currentParams, setParams } from '../../route.js';
import { useIsOperator } from '../../session.js';
import { count } from '../../words.js';
import { Lines } from './lines.js';
import { periodOf, RollForward, type Statement, unexplainedIn } from './statement.js';

const addsUp = ({ unlisted }: Statement): boolean => unlisted === null || unlisted === '0';

function titleOf(statement: Statement): string {
  const { account, file, currency } = statement;
  const unexplained = unexplainedIn(statement);
  const remarks = [unexplained > 0 && `${count(unexplained)} unexplained`, !addsUp(statement) && 'does not add up'];
  return [periodOf(statement), `${account ?? file} ${currency}`, ...remarks].filter(Boolean).join(' · ');
}

interface RulesProps {
  rules: Wire<BankOverview>['rules'];
  decide: ((form: DecisionForm) => void) | undefined;
}

const Rules = ({ rules, decide }: RulesProps): JSX.Element => (
  <Card
    title="Rules"
    about="A rule labels the lines that are in no export, such as interest, in every run of this job."
  >
    {rules.length === 0 && <p class="quiet">There are none yet.</p>}
    <ul class="options">
      {rules.map(({ text, label, decision }) => (
        <li key={text}>
          <div>
            “{text}” is <strong>{label}</strong>
            <small>{decision ? `Added by ${decision.by}` : "From the job's settings"}</small>
          </div>
          {decision && decide && (
            <KeyButton
              label={`Remove the rule for ${text}`}
              onClick={() => decide(undoing([decision.decision], `the rule for “${text}”`))}
            >
              Remove
            </KeyButton>
          )}
        </li>
      ))}
    </ul>
  </Card>
);

function Bank({ run }: { run: string }): JSX.Element {
  const answer = useApi<BankOverview>(ofRun(run, '/statements'));
  const catchUp = useCatchUp(run);
  const [revision, setRevision] = useState(0);
  const desk = useDesk({ run }, () => {
    setRevision((earlier) => earlier + 1);
    answer.reload();
    catchUp.reload();
  });
  const decide = useIsOperator() ? desk.decide : undefined;
  useKeys();

  function content({ statements, rules }: Wire<BankOverview>): JSX.Element {
    const statement =
      statements.find(({ id }) => id === currentParams().statement) ??
      statements.findLast((each) => unexplainedIn(each) > 0 || !addsUp(each)) ??
      statements.at(-1);
    if (!statement) {
      return <Empty title="This run has no bank statement">Add one to the job's files, and run it again.</Empty>;
    }
    // Explaining a statement's last line must not turn the page to another statement.
    const decideHere = (form: DecisionForm): void => {
      setParams({ statement: statement.id, offset: currentParams().offset }, 'replaceState');
      decide?.(form);
    };
    return (
      <>
        <div class="heading">
          <div>
            <Select
              label="Statement"
              value={statement.id}
              options={statements.map((each) => [each.id, titleOf(each)])}
              onChange={(id) => setParams({ statement: id })}
            />
          </div>
          <CatchUpStatus run={run} catchUp={catchUp} />
        </div>
        <div class="columns">
          <RollForward statement={statement} />
          <Rules rules={rules} decide={decide && decideHere} />
        </div>
        <Lines {...{ run, statement, revision }} decide={decide && decideHere} />
      </>
    );
  }
  return (
    <div class="stack bank">
      <Loaded answer={answer}>{content}</Loaded>
      {desk.view}
    </div>
  );
}

export const BankPage = (): JSX.Element => (
  <RunScope title="Bank" about="Each statement from its opening balance to its closing one." reconciliations="only">
    {(run) => <Bank run={run.id} />}
  </RunScope>
);
