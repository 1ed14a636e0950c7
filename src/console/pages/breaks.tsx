import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Break, BreakList, BreakSort } from '../../library/breaks/list.js';
import { STANDING_TITLES, wordsOf } from '../../reconcile/breaks/catalogue.js';
import { hasEnded } from '../../reconcile/breaks/rules/model.js';
import { ofRun, useApi, type Wire } from '../api.js';
import { ACCEPTANCE, AGE, AMOUNT, hasNotes, KIND, NOTES, subjectColumn } from '../parts/break-columns.js';
import { anyOf, DownloadButton, Filter, PAGE_ROWS, Pager, SearchBox } from '../parts/controls.js';
import { type Deciding, DecisionDialog, decisionsColumn } from '../parts/decision-dialog.js';
import { CURRENCY, Grid, type GridColumn } from '../parts/grid.js';
import { Badge } from '../parts/layout.js';
import { RunScope } from '../parts/run-scope.js';
import { Empty, Loaded } from '../parts/states.js';
import { currentParams, sameRun, setParams, withQuery } from '../route.js';
import { useIsOperator } from '../session.js';
import { count, time } from '../words.js';

type Row = Wire<Break>;

const VIEWS = {
  ...STANDING_TITLES,
  resolved: 'Resolved',
  gone: 'Gone from the inputs',
};
type View = keyof typeof VIEWS;

const AGES: [string, string][] = [
  ['', 'Any age'],
  ...[2, 7, 30].map((days): [string, string] => [`${days}`, `${days} days or more`]),
];

/** `first` is the order of a first click, and `second` its reverse. */
function sortedBy(column: GridColumn<Row>, first: BreakSort, second?: BreakSort): GridColumn<Row> {
  const { sort = 'largest' } = currentParams();
  const direction = sort === first && second ? 'descending' : 'ascending';
  const onSort = (): void => setParams({ sort: sort === first && second ? second : first });
  return { ...column, onSort, sorted: sort === first || sort === second ? direction : undefined };
}

function Breaks({ run }: { run: string }): JSX.Element {
  const {
    view = 'open',
    change,
    kind,
    currency,
    outlook,
    search,
    minAgeDays,
    assignee,
    sort,
    offset,
  } = currentParams();
  const chosen = hasEnded(view) ? { change: view } : { standing: view, change };
  const filter = { ...chosen, kind, currency, outlook, search, minAgeDays, assignee, sort };
  const estimate = useApi<BreakList['estimate']>(ofRun(run, '/arrivals')).data?.unavailable === null;
  const path = ofRun(run, '/breaks', { ...filter, offset, estimate, limit: PAGE_ROWS });
  const answer = useApi<BreakList>(path);
  const [ticked, setTicked] = useState<string[]>([]);
  const [deciding, setDeciding] = useState<Deciding>();
  const isOperator = useIsOperator();
  const canAccept = isOperator && view !== 'accepted' && !hasEnded(view);
  useEffect(() => setTicked([]), [location.search]);

  const { tally, breaks = [] } = answer.data ?? {};
  const tick = (label: string, ids: string[]): JSX.Element => {
    const isTicked = ids.every((id) => ticked.includes(id));
    const toggle = (): void => setTicked([...ticked.filter((id) => !ids.includes(id)), ...(isTicked ? [] : ids)]);
    return <input type="checkbox" aria-label={label} checked={isTicked} onChange={toggle} />;
  };
  const columns: (GridColumn<Row> | false)[] = [
    canAccept && {
      title: tick(
        'Select all on this page',
        breaks.map(({ id }) => id),
      ),
      cell: ({ id }) => tick(`Select ${id}`, [id]),
    },
    sortedBy(subjectColumn(run), 'id'),
    sortedBy(KIND, 'kind'),
    sortedBy(AMOUNT, 'largest', 'smallest'),
    CURRENCY,
    sortedBy(AGE, 'oldest', 'newest'),
    { title: 'Since', cell: ({ since }) => since && time(since) },
    { title: 'Change', cell: (each) => <Badge label={each.change} /> },
    estimate && { title: 'Payment', cell: (each) => each.outlook && <Badge label={each.outlook} /> },
    breaks.some((each) => each.acceptance) && ACCEPTANCE,
    breaks.some(hasNotes) && NOTES,
    isOperator && !hasEnded(view) && decisionsColumn(setDeciding),
  ];
  function onDecided(): void {
    setTicked([]);
    answer.reload();
  }

  const currencies = new Set(Object.values(tally?.money ?? {}).flatMap(Object.keys));
  const kinds = new Set([...(tally?.kinds ?? []), ...breaks].map((each) => each.kind));
  const assignees = (answer.data?.assignees ?? []).map((name): [string, string] => [name, name]);
  const kindOptions = [...kinds].sort().map((each): [string, string] => [each, wordsOf(each).title]);
  return (
    <>
      <nav class="tabs" aria-label="Standing">
        {(Object.keys(VIEWS) as View[]).map((name) => (
          <a
            key={name}
            href={withQuery('/breaks', { ...sameRun(run), view: name })}
            aria-current={name === view ? 'page' : undefined}
          >
            {VIEWS[name]} <span>{tally && count(tally[name])}</span>
          </a>
        ))}
      </nav>
      <section class="card">
        <div class="toolbar">
          <SearchBox label="Search by id" />
          <Filter label="Kind" param="kind" options={[['', 'Any kind'], ...kindOptions]} />
          <Filter label="Currency" param="currency" options={anyOf('currency', [...currencies].sort())} />
          <Filter label="Age" param="minAgeDays" options={AGES} />
          {assignees.length > 0 && (
            <Filter label="Assignee" param="assignee" options={[['', 'Anybody'], ...assignees]} />
          )}
          {!hasEnded(view) && <Filter label="Change" param="change" options={anyOf('change', ['new', 'persisting'])} />}
          {estimate && <Filter label="Outlook" param="outlook" options={anyOf('outlook', ['expected', 'overdue'])} />}
          <span class="row end">
            {ticked.length > 0 && (
              <button
                type="button"
                class="primary"
                onClick={() => setDeciding({ kind: 'accept', breaks: breaks.filter(({ id }) => ticked.includes(id)) })}
              >
                Accept {ticked.length} selected
              </button>
            )}
            <DownloadButton path={ofRun(run, '/breaks/download', filter)}>Download CSV</DownloadButton>
          </span>
        </div>
        <Loaded answer={answer}>
          {(list) =>
            list.matching === 0 ? (
              <Empty
                title={list.tally[view as View] > 0 ? 'No breaks match these filters' : 'There are no breaks here'}
              />
            ) : (
              <>
                <Grid label="Breaks" rows={list.breaks} columns={columns} />
                <Pager matching={list.matching} />
              </>
            )
          }
        </Loaded>
      </section>
      {deciding && (
        <DecisionDialog
          {...deciding}
          run={run}
          lastDecision={answer.data?.lastDecision}
          onDecided={onDecided}
          onClose={() => setDeciding(undefined)}
        />
      )}
    </>
  );
}

export const BreaksPage = (): JSX.Element => (
  <RunScope
    title="Breaks"
    about="What does not reconcile. Follow an id to see why; then correct the source, or accept the break."
    reconciliations="only"
  >
    {(run) => <Breaks run={run.id} />}
  </RunScope>
);
