import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { plural } from '../../../core/words.js';
import { wordsOf } from '../../../reconcile/breaks/catalogue.js';
import { hasEnded } from '../../../reconcile/breaks/rules/model.js';
import { ofRun } from '../../api.js';
import { DownloadButton, Pager } from '../../parts/controls.js';
import { accepting, assigning, type DecisionForm, noting, undoing } from '../../parts/deciding/forms.js';
import { countAndTotal, nameOf, type Row } from '../../parts/deciding/naming.js';
import { KeyButton } from '../../parts/keys.js';
import { currentParams, withQuery } from '../../route.js';
import { amountOf } from '../../words.js';
import { chosenBreaks } from './filters.js';

export interface Ticks {
  ids: readonly string[];
  toggle(ids: readonly string[]): void;
}

interface ListProps {
  run: string;
  breaks: Row[];
  matching: number;
  selected: string | undefined;
  assignees: string[];
  /** Absent if the reader can decide nothing. */
  ticks: Ticks | undefined;
  decide(form: DecisionForm): void;
}

/** What tells a person, without opening a break, how far it has got. */
function remarkOn({ standing, acceptance, suggestions, assignee, notes }: Row): string {
  if (standing === 'accepted' && acceptance) return `${acceptance.by}: ${acceptance.reason}`;
  const [likeliest] = standing === 'decided' ? [] : suggestions;
  const suggested = likeliest && `Perhaps for ${likeliest.orderNumber ?? likeliest.order}.`;
  return [suggested, assignee && `Assigned to ${assignee}.`, notes.at(-1)?.text].filter(Boolean).join(' ');
}

function Tick({ label, ids, ticks }: { label: string; ids: string[]; ticks: Ticks }): JSX.Element {
  const isTicked = ids.every((id) => ticks.ids.includes(id));
  return (
    <label class="tick">
      <input type="checkbox" aria-label={label} checked={isTicked} onChange={() => ticks.toggle(ids)} />
    </label>
  );
}

function BulkActions({
  ticked,
  assignees,
  decide,
}: Pick<ListProps, 'assignees' | 'decide'> & { ticked: Row[] }): JSX.Element {
  const acceptances = ticked.flatMap(({ standing, acceptance }) => (standing === 'accepted' && acceptance) || []);
  const undo = undoing(
    acceptances.map(({ decision }) => decision),
    `the acceptance of ${countAndTotal(ticked)}`,
  );
  return (
    <div class="row">
      {acceptances.length > 0 ? (
        <KeyButton onClick={() => decide(undo)}>Undo {ticked.length}</KeyButton>
      ) : (
        <KeyButton shortcut="A" isPrimary onClick={() => decide(accepting(ticked))}>
          Accept {ticked.length}
        </KeyButton>
      )}
      <KeyButton shortcut="S" onClick={() => decide(assigning(ticked, assignees))}>
        Assign {ticked.length}
      </KeyButton>
      <KeyButton shortcut="N" onClick={() => decide(noting(ticked))}>
        Note on {ticked.length}
      </KeyButton>
    </div>
  );
}

export function BreakRows({ run, breaks, matching, selected, ticks, ...bulk }: ListProps): JSX.Element {
  const frame = useRef<HTMLUListElement>(null);
  const ticked = breaks.filter(({ id }) => ticks?.ids.includes(id));
  const standing = breaks.filter(({ change }) => !hasEnded(change)).map(({ id }) => id);

  // Only the list scrolls, so that the page stays where it is.
  useLayoutEffect(() => {
    const [list, row] = [frame.current, frame.current?.querySelector<HTMLElement>('.selected')];
    if (!list || !row) return;
    // The break that comes next stays in sight too.
    const last = (row.nextElementSibling as HTMLElement | null) ?? row;
    const least = last.offsetTop + last.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), row.offsetTop);
  }, [selected]);

  return (
    <section class="card break-list" aria-label="Breaks">
      <header>
        {ticks && standing.length > 0 && <Tick label="Select all on this page" ids={standing} ticks={ticks} />}
        <strong role="status">{ticked.length > 0 ? countAndTotal(ticked) : plural(matching, 'break')}</strong>
        {ticked.length > 0 ? (
          <BulkActions ticked={ticked} {...bulk} />
        ) : (
          <DownloadButton path={ofRun(run, '/breaks/download', chosenBreaks())}>Download CSV</DownloadButton>
        )}
      </header>
      <ul ref={frame}>
        {breaks.map((each) => (
          <li key={each.id} class={each.id === selected ? 'selected' : undefined}>
            {ticks && !hasEnded(each.change) && <Tick label={`Select ${nameOf(each)}`} ids={[each.id]} ticks={ticks} />}
            <a
              href={withQuery('/breaks', { ...currentParams(), break: each.id })}
              aria-current={each.id === selected ? 'true' : undefined}
            >
              <strong>{wordsOf(each.kind).title}</strong> <b>{amountOf(each)}</b> <span>{nameOf(each)}</span>{' '}
              <small>{each.ageDays !== null && plural(each.ageDays, 'day')}</small> <small>{remarkOn(each)}</small>
            </a>
          </li>
        ))}
      </ul>
      <Pager matching={matching} />
    </section>
  );
}
