import type { JSX } from 'preact';
import type { BreakList, BreakSort } from '../../../library/breaks/list.js';
import { STANDING_TITLES, wordsOf } from '../../../reconcile/breaks/catalogue.js';
import { hasEnded } from '../../../reconcile/breaks/rules/model.js';
import type { Wire } from '../../api.js';
import { anyOf, Filter, SearchBox } from '../../parts/controls.js';
import { currentParams, type Params, sameRun, withQuery } from '../../route.js';
import { count } from '../../words.js';

const VIEWS = { ...STANDING_TITLES, resolved: 'Resolved', gone: 'Gone from the inputs' };
export type View = keyof typeof VIEWS;

/** The view that lists decisions, and no breaks. */
export const LOG = 'log';

const AGES: [string, string][] = [
  ['', 'Any age'],
  ...[2, 7, 30].map((days): [string, string] => [`${days}`, `${days} days or more`]),
];

const ORDERS: Record<Exclude<BreakSort, 'largest'> | '', string> = {
  '': 'Largest first',
  smallest: 'Smallest first',
  oldest: 'Oldest first',
  newest: 'Newest first',
  kind: 'By kind',
  id: 'By id',
};

/** The breaks that the address asks for, in the API's terms. */
export function chosenBreaks(): Params {
  const { view = 'open', change, kind, currency, outlook, search, minAgeDays, assignee, sort } = currentParams();
  const standing = hasEnded(view) ? { change: view } : { standing: view === LOG ? 'open' : view, change };
  return { ...standing, kind, currency, outlook, search, minAgeDays, assignee, sort };
}

export function Views({ run, tally }: { run: string; tally: BreakList['tally'] | undefined }): JSX.Element {
  const { view = 'open' } = currentParams();
  const isShown = (name: View): boolean => ['open', 'accepted', view].includes(name) || Boolean(tally?.[name]);
  const tab = (name: string, title: string, breaks?: number): JSX.Element => (
    <a
      key={name}
      href={withQuery('/breaks', { ...sameRun(run), view: name })}
      aria-current={name === view ? 'page' : undefined}
    >
      {title} {breaks !== undefined && <span>{count(breaks)}</span>}
    </a>
  );
  return (
    <nav class="tabs" aria-label="Standing">
      {(Object.keys(VIEWS) as View[]).filter(isShown).map((name) => tab(name, VIEWS[name], tally?.[name]))}
      {tab(LOG, 'Log of decisions')}
    </nav>
  );
}

export function Filters({ list, hasEstimate }: { list: Wire<BreakList>; hasEstimate: boolean }): JSX.Element {
  const { tally, breaks, assignees, comparedWith } = list;
  const params = currentParams();
  const currencies = [...new Set(Object.values(tally.money).flatMap(Object.keys))].sort();
  const kinds = [...new Set([...tally.kinds, ...breaks].map(({ kind }) => kind))];
  const kindOptions = kinds.map((kind): [string, string] => [kind, wordsOf(kind).title]);
  const people = assignees.map((name): [string, string] => [name, name]);
  kindOptions.sort(([, one], [, other]) => one.localeCompare(other));
  return (
    <div class="toolbar filters">
      <SearchBox label="Search by id" />
      <Filter label="Kind" param="kind" options={[['', 'Any kind'], ...kindOptions]} />
      {(currencies.length > 1 || params.currency) && (
        <Filter label="Currency" param="currency" options={anyOf('currency', currencies)} />
      )}
      <Filter label="Age" param="minAgeDays" options={AGES} />
      {(people.length > 0 || params.assignee) && (
        <Filter label="Assignee" param="assignee" options={[['', 'Anybody'], ...people]} />
      )}
      {(comparedWith || params.change) && !hasEnded(params.view) && (
        <Filter label="Change" param="change" options={anyOf('change', ['new', 'persisting'])} />
      )}
      {hasEstimate && <Filter label="Outlook" param="outlook" options={anyOf('outlook', ['expected', 'overdue'])} />}
      <Filter label="Order" param="sort" options={ORDERS} />
    </div>
  );
}
