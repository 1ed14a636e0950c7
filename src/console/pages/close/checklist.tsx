// What stands between a month and its close. Each item leads to where it is dealt with.
import type { ComponentChildren, JSX } from 'preact';
import { dayInWords, monthInWords } from '../../../core/plain-time.js';
import { wordsOf } from '../../../reconcile/breaks/catalogue.js';
import type { LiveRun } from '../../../server/run-view.js';
import { call, ofRun, post } from '../../api.js';
import { AddFilesLink, lacksFiles } from '../../parts/add-files.js';
import { ActionButton } from '../../parts/controls.js';
import { TextField } from '../../parts/text-field.js';
import { go, withQuery } from '../../route.js';
import { useIsOperator } from '../../session.js';
import { amountOf, plural, words } from '../../words.js';
import { monthPath, ofPeriods } from './addresses.js';
import type { Check, Checking } from './check.js';
import { correctionsInWords } from './corrections.js';

const BREAKS_SHOWN = 5;
const LOOK_AGAIN_MS = 500;

interface ListProps extends Checking {
  check: Check;
  job: string;
  name: string | null;
  /** The month to close next. */
  next: string | null;
}

/** `bad` stops the close, `warn` does not, and `good` is done. */
const Item = ({ tone, title, children }: { tone: string; title: ComponentChildren; children?: ComponentChildren }) => (
  <li class={tone}>
    <strong class="sentence">{title}</strong>
    {children}
  </li>
);

function CalendarItem({ check, job, next, given, give }: ListProps): JSX.Element | null {
  const obstacle = check.obstacles.find(({ code }) => code === 'month_not_over' || code === 'out_of_order');
  const month = monthInWords(check.period);
  const mayBeFirst = obstacle?.option === 'first' || given.first;
  if (!obstacle && !mayBeFirst) return null;
  const isLater = obstacle?.code === 'out_of_order' && next !== null && next < check.period;
  return (
    <Item tone={obstacle ? 'bad' : 'good'} title={obstacle?.problem ?? `The books begin with ${month}`}>
      {isLater ? <a href={monthPath(job, next)}>Close {monthInWords(next)} first</a> : obstacle?.remedy}
      {mayBeFirst && (
        <label class="row">
          <input type="checkbox" checked={given.first} onChange={() => give({ first: !given.first })} />
          Begin the books with {month}. All before it goes into the opening balances.
        </label>
      )}
    </Item>
  );
}

function RunItem({ check: { needsRun, period, preview }, job, reload }: ListProps): JSX.Element | null {
  const isOperator = useIsOperator();
  async function runMonth(signal: AbortSignal): Promise<void> {
    const { run } = await post<{ run: string }>(ofPeriods(job, period, 'run'));
    let status = 'running';
    while (status === 'running') {
      await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MS));
      ({ status } = await call<LiveRun>(ofRun(run), { signal }));
    }
    if (status === 'completed') reload();
    else go(`/runs/${run}`);
  }
  if (needsRun) {
    return (
      <Item tone={preview ? 'warn' : 'bad'} title={needsRun.replace(period, monthInWords(period))}>
        {preview && <p>The figures below may change. Closing runs the month again first.</p>}
        {isOperator && <ActionButton work={runMonth}>Run {monthInWords(period)} now</ActionButton>}
      </Item>
    );
  }
  return (
    preview && (
      <Item tone="good" title="The month has been run with today's files and decisions">
        <a href={`/runs/${preview.run}`}>See the run</a>
      </Item>
    )
  );
}

function OpeningItem({ check: { preview, obstacles, period }, given, give }: ListProps): JSX.Element | null {
  const asked = preview?.openings.filter(({ key, basis }) => basis === 'unknown' || key in given.opening) ?? [];
  if (!preview) return null;
  if (asked.length === 0) return <Item tone="good" title="Every opening balance is known" />;
  const isProcessor = (key: string): boolean => preview.balances.some(({ account }) => key.split('.')[0] === account);
  function set(key: string, amount: string): void {
    const { [key]: _replaced, ...others } = given.opening;
    give({ opening: amount ? { ...others, [key]: amount } : others });
  }
  const isLacking = asked.some(({ basis }) => basis === 'unknown');
  const unlessStopped = isLacking ? 'warn' : 'good';
  return (
    <Item
      tone={obstacles.some(({ code }) => code === 'opening_unknown') ? 'bad' : unlessStopped}
      title={`${isLacking ? 'No file shows' : 'You have given'} ${asked.length === 1 ? 'this balance' : 'these balances'} at the start of ${dayInWords(`${period}-01`)}`}
    >
      <div class="fields">
        {asked.map(({ key, currency }) => (
          <TextField
            key={key}
            label={`${words(key.replace(`.${currency}`, ''))}, in ${currency}`}
            hint={
              isProcessor(key)
                ? 'Look it up, and give it even if it is 0.'
                : 'Optional. Without it, the bank counts from zero.'
            }
            placeholder="Such as 1234.50"
            value={given.opening[key]}
            onChange={(amount) => set(key, amount)}
          />
        ))}
      </div>
    </Item>
  );
}

function BreaksItem({ check: { preview }, name }: ListProps): JSX.Element | null {
  if (!preview) return null;
  const { run, openBreaks } = preview;
  if (openBreaks.count === 0) return <Item tone="good" title="No break is open" />;
  return (
    <Item tone="warn" title={<a href={withQuery('/breaks', { run })}>{plural(openBreaks.count, 'open break')}</a>}>
      <p>Deal with them, or say below why the month can be closed over them. They are then carried forward.</p>
      <ul class="largest">
        {openBreaks.largest.slice(0, BREAKS_SHOWN).map(({ id, kind, orderNumber, currency, amountMinor }) => (
          <li key={id}>
            <a href={withQuery('/breaks', { run, break: id })}>
              {wordsOf(kind).title} {orderNumber}
            </a>
            <span>{amountOf({ amount: amountMinor, currency })}</span>
          </li>
        ))}
      </ul>
      {openBreaks.largest.some(lacksFiles) && <AddFilesLink name={name}>Add the missing downloads</AddFilesLink>}
    </Item>
  );
}

export function Checklist(props: ListProps): JSX.Element {
  const corrections = props.check.preview?.corrections ?? [];
  return (
    <ol class="checklist">
      <CalendarItem {...props} />
      <RunItem {...props} />
      <OpeningItem {...props} />
      <BreaksItem {...props} />
      {corrections.length > 0 && (
        <Item tone="busy" title="It will correct earlier months">
          {correctionsInWords(corrections)} The close lists each of them.
        </Item>
      )}
    </ol>
  );
}
