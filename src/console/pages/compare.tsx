import type { JSX } from 'preact';
import type { ChangedOrder, Diff, RollForward } from '../../audit/index.js';
import { plural } from '../../core/words.js';
import type { Comparison as Compared } from '../../server/readers/comparison.js';
import type { JobResults, TitledRun } from '../../server/results.js';
import { useApi, type Wire } from '../api.js';
import { useJobResults } from '../chosen-job.js';
import { JOBS } from '../jobs.js';
import { Field, Select } from '../parts/controls.js';
import { Differences } from '../parts/differences.js';
import { Amount, amountColumn, CURRENCY, Grid } from '../parts/grid.js';
import { Badge, Card } from '../parts/layout.js';
import { RunScope } from '../parts/run-scope.js';
import { Empty, Loaded } from '../parts/states.js';
import { currentParams, setParams, withQuery } from '../route.js';
import { count, jobTitle, runTitle, words } from '../words.js';

const MOVEMENTS = ['opening', 'new', 'late', 'reclassified', 'closing'] as const;
const CAUSES_SHOWN = 3;

const status = (label: string | null | undefined): JSX.Element =>
  label ? <Badge label={label} /> : <span class="faint">No order</span>;

const net = (order: Wire<ChangedOrder>['before']): JSX.Element | null =>
  order && <Amount minor={order.net_minor} currency={order.currency} />;

/** The page of an id in one of the two runs, whichever the address is about. */
const pathIn = (run: string, id: string, source?: string): string => withQuery('/trace', { run, id, source });

const Causes = ({
  order: { causes, causeCount },
  diff,
}: {
  order: Wire<ChangedOrder>;
  diff: Wire<Diff>;
}): JSX.Element => (
  <div class="wrapping prose">
    {causes.slice(0, CAUSES_SHOWN).map(({ change, kind, record_id, file, line }, index) => (
      <div key={index}>
        {words(`${change} ${kind}`)}{' '}
        {record_id && (
          <a href={pathIn(diff[change === 'gone' ? 'before' : 'after'].id, record_id, kind)}>{record_id}</a>
        )}
        <small>
          {file}, line {line}
        </small>
      </div>
    ))}
    {causeCount > CAUSES_SHOWN && <small>and {count(causeCount - CAUSES_SHOWN)} more</small>}
  </div>
);

function Changes({ diff }: { diff: Wire<Compared> }): JSX.Element {
  const numbers = new Map(diff.orderNumbers);
  const { rollForward, transitions = [], orders = [], changedOrders = 0 } = diff;
  const shown = orders.length < changedOrders && `The first ${count(orders.length)} are listed.`;
  return (
    <>
      {rollForward && (
        <Card
          title="Net money, rolled forward"
          about="Late money was posted before the first cutoff and learnt of after it."
        >
          <Grid<Wire<RollForward>>
            label="Roll-forward"
            rows={rollForward}
            columns={[
              CURRENCY,
              ...MOVEMENTS.map((name) => amountColumn<Wire<RollForward>>(words(name), (row) => row[name])),
            ]}
          />
        </Card>
      )}
      {rollForward && changedOrders === 0 && <Empty title="No order changed" />}
      {changedOrders > 0 && (
        <>
          <Card title="Changes of status">
            <Grid
              label="Changes of status"
              rows={transitions}
              columns={[
                { title: 'Before', cell: (row) => status(row.before) },
                { title: 'After', cell: (row) => status(row.after) },
                { title: 'Orders', kind: 'figure', cell: (row) => count(row.orders) },
              ]}
            />
          </Card>
          <Card title={plural(changedOrders, 'changed order')} about={shown}>
            <Grid
              label="Changed orders"
              rows={orders}
              columns={[
                {
                  title: 'Order',
                  cell: ({ order_id, after }) => (
                    <a href={pathIn(diff[after ? 'after' : 'before'].id, order_id, 'order')}>
                      {numbers.get(order_id) ?? order_id}
                    </a>
                  ),
                },
                { title: 'Before', cell: (order) => status(order.before?.status) },
                { title: 'After', cell: (order) => status(order.after?.status) },
                { title: 'Net before', kind: 'amount', cell: (order) => net(order.before) },
                { title: 'Net after', kind: 'amount', cell: (order) => net(order.after) },
                { title: 'Currency', cell: (order) => (order.after ?? order.before)?.currency },
                { title: 'Because of', cell: (order) => <Causes order={order} diff={diff} /> },
              ]}
            />
          </Card>
        </>
      )}
      <Card title={rollForward ? 'Other tables' : 'Tables'}>
        <Differences
          tables={diff.tables}
          run={diff.after.id}
          sides={['Before', 'After']}
          isVerbatim={JOBS[diff.after.job].isVerbatim}
        />
      </Card>
    </>
  );
}

/** The newest run of the cutoff before, or failing that an earlier run of the same cutoff. */
function predecessor({ runs }: JobResults, after: TitledRun): TitledRun | undefined {
  const earlier = runs.filter((run) => isEarlier(run, after));
  return earlier.find(({ cutoff }) => cutoff !== after.cutoff) ?? earlier[0];
}

function isEarlier(one: TitledRun, other: TitledRun): boolean {
  const field = one.cutoff === other.cutoff ? 'startedAt' : 'cutoff';
  return Date.parse(one[field] ?? '') < Date.parse(other[field] ?? '');
}

/** The page's run is the later one. It is compared with `before`, which by default is its predecessor. */
function Comparison({ after, jobs }: { after: TitledRun; jobs: JobResults[] }): JSX.Element {
  const job = jobs.find(({ key }) => key === after.jobKey);
  const alike = jobs.flatMap(({ runs }) => runs).filter((run) => run.job === after.job && isEarlier(run, after));
  const before = alike.find(({ id }) => id === currentParams().before) ?? (job && predecessor(job, after));
  const answer = useApi<Compared>(before ? withQuery('/compare', { before: before.id, after: after.id }) : null);
  const titleOf = (run: TitledRun): string =>
    run.jobKey === after.jobKey ? runTitle(run) : `Another job, ${jobTitle(run.title, run.job)}: ${runTitle(run)}`;
  const ownFirst = alike.sort((one, other) => Number(other.jobKey === job?.key) - Number(one.jobKey === job?.key));
  const options = ownFirst.map((run): [string, string] => [run.id, titleOf(run)]);
  return (
    <>
      {options.length > 0 && (
        <div class="row">
          <Field label="Changes since">
            <Select
              label="Changes since"
              value={before?.id}
              options={before ? options : [['', 'Choose a run'], ...options]}
              onChange={(id) => setParams({ before: id })}
            />
          </Field>
        </div>
      )}
      {before ? (
        <Loaded answer={answer}>{(diff) => <Changes diff={diff} />}</Loaded>
      ) : (
        <Empty title="This job has no earlier run to compare with">Run it at another cutoff, and come back.</Empty>
      )}
    </>
  );
}

export function ComparePage(): JSX.Element {
  const results = useJobResults();
  return (
    <RunScope title="Compare" about="What changed from one cutoff to another, and which rows changed it.">
      {(run) => <Loaded answer={results}>{({ jobs }) => <Comparison after={run} jobs={jobs} />}</Loaded>}
    </RunScope>
  );
}
