// What stands between a month and its close. Each item leads to where it is dealt with.

import type { ComponentChildren, JSX } from 'preact';
import type { Obstacle } from '../../../close/obstacles.js';
import { dayInWords, monthInWords } from '../../../core/plain-time.js';
import { plural } from '../../../core/words.js';
import { wordsOf } from '../../../reconcile/breaks/catalogue.js';
import type { LiveRun } from '../../../server/run-view.js';
import { call, ofRun, post } from '../../api.js';
import { withLabels } from '../../labels.js';
import { AddFilesLink, lacksFiles } from '../../parts/add-files.js';
import { ActionButton } from '../../parts/controls.js';
import { TextField } from '../../parts/text-field.js';
import { inPlainWords } from '../../plain-words.js';
import { go, withQuery } from '../../route.js';
import { useIsOperator } from '../../session.js';
import { amountOf, words } from '../../words.js';
import { monthPath, ofPeriods } from './addresses.js';
import type { Check, Checking } from './check.js';
import { correctionsInWords } from './corrections.js';

const BREAKS_SHOWN = 5;
const LOOK_AGAIN_MS = 500;

const OF_CALENDAR: Obstacle['code'][] = ['month_not_over', 'out_of_order'];
const WITH_OWN_ITEM: Obstacle['code'][] = [...OF_CALENDAR, 'files_end_early', 'opening_unknown', 'open_breaks'];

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

const Confirmation = (
  props: Pick<Checking, 'given' | 'give'> & { of: 'first' | 'complete'; children: ComponentChildren },
): JSX.Element => (
  <label class="row">
    <input
      type="checkbox"
      checked={props.given[props.of]}
      onChange={() => props.give({ [props.of]: !props.given[props.of] })}
    />
    {props.children}
  </label>
);

const remedyOf = (obstacle: Check['obstacles'][number]): string =>
  inPlainWords(withLabels(obstacle as Obstacle).remedy);

function CalendarItem({ check, job, next, given, give }: ListProps): JSX.Element | null {
  const obstacle = check.obstacles.find(({ code }) => OF_CALENDAR.includes(code));
  const month = monthInWords(check.period);
  const mayBeFirst = obstacle?.option === 'first' || given.first;
  if (!obstacle && !mayBeFirst) return null;
  const isLater = obstacle?.code === 'out_of_order' && next !== null && next < check.period;
  return (
    <Item tone={obstacle ? 'bad' : 'good'} title={obstacle?.problem ?? `The books begin with ${month}`}>
      {isLater ? <a href={monthPath(job, next)}>Close {monthInWords(next)} first</a> : obstacle && remedyOf(obstacle)}
      {mayBeFirst && (
        <Confirmation of="first" given={given} give={give}>
          Begin the books with {month}. All before it goes into the opening balances.
        </Confirmation>
      )}
    </Item>
  );
}

function SilenceItem({ check: { obstacles, period }, name, given, give }: ListProps): JSX.Element | null {
  const obstacle = obstacles.find(({ code }) => code === 'files_end_early');
  if (!obstacle && !given.complete) return null;
  return (
    <Item tone={obstacle ? 'bad' : 'good'} title={obstacle?.problem ?? 'You have said that the downloads are complete'}>
      {obstacle && <p>Add downloads that reach the end of {monthInWords(period)}.</p>}
      {obstacle && <AddFilesLink name={name} />}
      <Confirmation of="complete" given={given} give={give}>
        The downloads are complete. There really was nothing later in the month.
      </Confirmation>
    </Item>
  );
}

/** Whatever else the check has found, so that no month is refused without a reason on the page. */
function OtherItems({ check: { obstacles, preview } }: ListProps): JSX.Element {
  const others = obstacles.filter(({ code }) => !WITH_OWN_ITEM.includes(code));
  return (
    <>
      {others.map((obstacle) => (
        <Item key={obstacle.code} tone="bad" title={obstacle.problem}>
          <p class="remedy">{remedyOf(obstacle)}</p>
          {obstacle.code === 'records_missing' && (
            <a href={withQuery('/breaks', { run: preview?.run })}>See the breaks</a>
          )}
        </Item>
      ))}
    </>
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
        {asked.map(({ key, role, currency }) => (
          <TextField
            key={key}
            label={`${words(key.replace(`.${currency}`, ''))}, in ${currency}`}
            hint={
              role === 'clearing'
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
      <SilenceItem {...props} />
      <OtherItems {...props} />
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
