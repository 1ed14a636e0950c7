import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LoggedDecision } from '../../../reconcile/breaks/decisions/log.js';
import type { RuleEffect } from '../../../reconcile/statements/new-rule.js';
import { ofRun, post, useApi, type Wire } from '../../api.js';
import { plural } from '../../words.js';
import { Field } from '../controls.js';
import { Loaded } from '../states.js';
import type { DecisionForm } from './forms.js';
import { amountOf } from './naming.js';

const TYPING_PAUSE_MS = 250;

const NOUNS: Record<string, string> = {
  unexplained: 'unexplained credit',
  other_debit: 'debit',
  customer_payment: 'customer payment',
  rule: 'labelled line',
};

function Effect({ totals, lines }: Wire<RuleEffect>): JSX.Element {
  const covered = totals.map((total) => `${plural(total.lines, NOUNS[total.status] ?? 'line')} (${amountOf(total)})`);
  if (covered.length === 0) return <p class="notice warn">This text is in no line that a rule can take.</p>;
  return (
    <>
      <p>It covers {covered.join(' and ')}, and every such line to come.</p>
      {totals.some(({ status }) => status === 'customer_payment') && (
        <p class="notice warn">
          It would take customers' payments away from their orders. Choose a text that no customer writes.
        </p>
      )}
      <ul class="covered">
        {lines.map((line) => (
          <li key={line.id}>
            <small>{line.bookedOn}</small> <span>{[line.payer, line.text].filter(Boolean).join(' · ')}</span>{' '}
            <b>{amountOf(line)}</b>
          </li>
        ))}
      </ul>
    </>
  );
}

function RuleFields({ run, proposed }: { run: string; proposed: string }): JSX.Element {
  const [typed, setTyped] = useState(proposed);
  const [text, setText] = useState(proposed);
  useEffect(() => {
    const pause = setTimeout(() => setText(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(pause);
  }, [typed]);
  const effect = useApi<RuleEffect>(text ? ofRun(run, '/bank-rules/effect', { text }) : null);
  return (
    <>
      <Field label="Lines that have this text" hint="In any column, whatever its capitals and accents">
        <input name="text" value={typed} required onInput={(event) => setTyped(event.currentTarget.value)} />
      </Field>
      <Field label="Get this label" hint="Such as interest, tax or own transfer">
        <input name="label" required />
      </Field>
      <div role="status">{text && <Loaded answer={effect}>{(found) => <Effect {...found} />}</Loaded>}</div>
    </>
  );
}

/** `line` is what the line says, and `proposed` the part of it that the rule starts with. */
export const makingRule = (line: string, proposed = ''): DecisionForm => ({
  title: 'Make a rule from this line',
  about: line,
  button: 'Add the rule',
  fields: ({ run }) => <RuleFields run={run} proposed={proposed} />,
  async record({ run }, { text, label, by }) {
    const { decision } = await post<{ decision: LoggedDecision }>(ofRun(run, '/bank-rules'), { text, label, by });
    return {
      said: `Lines that have "${decision.text}" are now labelled ${decision.label}.`,
      decisions: [decision.decision],
      settled: (decision.lines as string[]).map((id) => `bank:${id}`),
    };
  },
});
