import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { plural } from '../../../core/words.js';
import type { LoggedDecision } from '../../../reconcile/breaks/decisions/log.js';
import type { RuleEffect } from '../../../reconcile/statements/new-rule.js';
import type { LineText } from '../../../reconcile/statements/texts.js';
import { ofRun, post, useApi, type Wire } from '../../api.js';
import { amountOf } from '../../words.js';
import { Field, TYPING_PAUSE_MS } from '../controls.js';
import { Loaded } from '../states.js';
import type { DecisionForm } from './forms.js';

const NOUNS: Record<string, string> = {
  unexplained: 'unexplained credit',
  other_debit: 'debit',
  customer_payment: 'customer payment',
  rule: 'labelled line',
};

/** Some banks' texts have the payer in them already. */
export const sayingOf = ({ payer, text }: LineText): string =>
  !payer || text.includes(payer) ? text : [payer, text].filter(Boolean).join(' · ');

/** Numbers and dates differ from month to month, so a rule starts with the longest stretch that has no digit. */
function lastingPart({ payer, text }: LineText): string {
  const stretches = text.split(/\S*\d\S*/).map((stretch) => stretch.trim());
  return stretches.toSorted((one, other) => other.length - one.length)[0] || (payer ?? '');
}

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
            <small>{line.bookedOn}</small> <span>{sayingOf(line)}</span> <b>{amountOf(line)}</b>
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

export const makingRule = (line: LineText): DecisionForm => ({
  title: 'Make a rule from this line',
  about: sayingOf(line),
  button: 'Add the rule',
  fields: ({ run }) => <RuleFields run={run} proposed={lastingPart(line)} />,
  async record({ run }, { text, label, by }) {
    const { decision } = await post<{ decision: LoggedDecision }>(ofRun(run, '/bank-rules'), { text, label, by });
    return {
      said: `Lines that have "${decision.text}" are now labelled ${decision.label}.`,
      decisions: [decision.decision],
      settled: (decision.lines as string[]).map((id) => `bank:${id}`),
    };
  },
});
