import type { JSX } from 'preact';
import type { StatementLine, StatementLines } from '../../../reconcile/statements/lines.js';
import { ofRun, useApi, type Wire } from '../../api.js';
import { Filter, PAGE_ROWS, Pager } from '../../parts/controls.js';
import { type DecisionForm, refunding } from '../../parts/deciding/forms.js';
import { makingRule, sayingOf } from '../../parts/deciding/rule-form.js';
import { Amount } from '../../parts/grid.js';
import { Card } from '../../parts/layout.js';
import { Empty, Loaded } from '../../parts/states.js';
import { currentParams, sameRun, tracePath, withQuery } from '../../route.js';
import { placeOf, type Statement } from './statement.js';

type Line = Wire<StatementLine>;

interface LinesProps {
  run: string;
  statement: Statement;
  /** The lines are read again when this changes. */
  revision: number;
  decide: ((form: DecisionForm) => void) | undefined;
}

const ORDERS = { '': 'Unexplained first', booked: 'As booked' };

function Place({ run, line }: { run: string; line: Line }): JSX.Element {
  if (line.standing) {
    const href = withQuery('/breaks', { ...sameRun(run), view: line.standing, break: `bank:${line.id}` });
    return (
      <a href={href} class={`badge ${line.standing === 'open' ? 'warn' : ''}`}>
        {placeOf(line)}
      </a>
    );
  }
  const source = line.status === 'customer_payment' ? 'order' : undefined;
  return (
    <>
      {placeOf(line)}
      {line.matchedTo.map(({ id, name }) => (
        <a key={id} href={tracePath(run, id, source)}>
          {name}
        </a>
      ))}
    </>
  );
}

export function Lines({ run, statement, revision, decide }: LinesProps): JSX.Element {
  const { order, offset } = currentParams();
  const answer = useApi<StatementLines>(
    ofRun(run, `/statements/${statement.id}`, { order, offset, limit: PAGE_ROWS }),
    { version: revision },
  );

  function row(line: Line, index: number): JSX.Element {
    const needsRule = ['unexplained', 'other_debit'].includes(line.status) && line.standing !== 'decided';
    return (
      <li key={index}>
        <time>{line.bookedOn}</time>
        <div class="saying">
          {sayingOf(line)}
          {line.status !== 'after_cutoff' && <a href={tracePath(run, line.id)}>{line.id}</a>}
        </div>
        <div class="place">
          <Place run={run} line={line} />
        </div>
        <div class="amount">
          <b>
            <Amount minor={line.amount} currency={line.currency} />
          </b>
          {line.currency !== statement.currency && line.currency}
          {line.balance !== null && (
            <small>
              Balance <Amount minor={line.balance} currency={statement.currency} />
            </small>
          )}
        </div>
        {decide && needsRule && (
          <div class="line-actions">
            <button
              type="button"
              aria-label={`Make a rule from ${sayingOf(line)}`}
              onClick={() => decide(makingRule(line))}
            >
              Make a rule
            </button>
            {BigInt(line.amount) < 0n && (
              <button
                type="button"
                aria-label={`It is a refund: ${sayingOf(line)}`}
                onClick={() => decide(refunding(line.id, sayingOf(line)))}
              >
                It is a refund
              </button>
            )}
          </div>
        )}
      </li>
    );
  }
  return (
    <Card title="Lines" actions={<Filter label="Order of the lines" param="order" options={ORDERS} />}>
      <Loaded answer={answer}>
        {({ lines, matching }) =>
          matching === 0 ? (
            <Empty title="This statement has no lines" />
          ) : (
            <>
              <ol class="bank-lines" aria-label="Lines">
                {lines.map(row)}
              </ol>
              <Pager matching={matching} />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
