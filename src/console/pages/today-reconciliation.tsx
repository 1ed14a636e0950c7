import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { exponentOf } from '../../core/currencies.js';
import { plural } from '../../core/words.js';
import type { ArrivalEstimate, BreakList } from '../../library/breaks/list.js';
import { wordsOf } from '../../reconcile/breaks/catalogue.js';
import type { BreakTally } from '../../reconcile/breaks/rules/tally.js';
import type { ReconcileSummary } from '../../reconcile/results/index.js';
import type { RunView } from '../../server/run-view.js';
import type { TrendPoint } from '../../server/today.js';
import { ofRun, useApi, type Wire } from '../api.js';
import { ChartCard } from '../parts/chart.js';
import { Select } from '../parts/controls.js';
import { nameOf, nounOf, type Row } from '../parts/deciding/naming.js';
import { SectionGrid } from '../parts/findings.js';
import { amountColumn, CURRENCY, Grid, type GridColumn } from '../parts/grid.js';
import { Badge, Card, Figures } from '../parts/layout.js';
import { Empty, Loaded } from '../parts/states.js';
import { Verdict } from '../parts/verdict.js';
import { type Params, withQuery } from '../route.js';
import { count, money, percent, time, words } from '../words.js';

const ROWS_SHOWN = 7;

function Trends({ trend, zone }: { trend: TrendPoint[]; zone: string }): JSX.Element {
  const currencies = trend.at(-1)?.money.flatMap(({ currency, expected }) => (expected === '0' ? [] : currency)) ?? [];
  const [currency = currencies[0] ?? '', setCurrency] = useState<string>();
  const day = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: zone });
  const labels = trend.map(({ cutoff }) => day.format(new Date(cutoff)));
  const caption = `At each cutoff, ${zone}`;
  const amounts = (['expected', 'net'] as const).map((figure) =>
    trend.map((point) => point.money.find((each) => each.currency === currency)?.[figure] ?? '0'),
  );
  const breaks = (['open', 'new', 'resolved'] as const).map((name) => ({
    name,
    values: trend.map((point) => point.breaks[name]),
  }));
  // A float places the line. The figure that is shown is the exact one.
  const lines = ['ordered', 'net'].map((name, index) => ({
    name,
    values: amounts[index]?.map((minor) => Number(minor) / 10 ** exponentOf(currency)) ?? [],
  }));
  return (
    <>
      <ChartCard chart={{ kind: 'lines', title: 'Breaks over time', caption, labels, series: breaks }} />
      <ChartCard
        chart={{ kind: 'lines', title: 'Money over time', caption, labels, series: lines }}
        exact={(series, index) => money(amounts[series]?.[index] ?? '0', currency)}
        actions={
          <Select
            label="Currency"
            value={currency}
            options={currencies.map((code) => [code, code])}
            onChange={setCurrency}
          />
        }
      />
    </>
  );
}

function Completeness({ run, zone }: { run: string; zone: string }): JSX.Element {
  const answer = useApi<ArrivalEstimate>(ofRun(run, '/arrivals'));
  return (
    <Card title="How complete the last days are" about="Estimated from how long this job's payments usually take">
      <Loaded answer={answer}>
        {({ unavailable, days }) =>
          unavailable ? (
            <p class="quiet">{unavailable}</p>
          ) : (
            <Grid
              label="Completeness"
              rows={days.slice(0, ROWS_SHOWN)}
              columns={[
                { title: `Day (${zone})`, cell: (day) => day.date },
                { title: 'Orders', kind: 'figure', cell: (day) => count(day.orders) },
                { title: 'Paid', kind: 'figure', cell: (day) => count(day.paid) },
                {
                  title: 'Payments in',
                  cell: (day) => (
                    <span class="row">
                      <progress value={day.completeness} /> {percent(day.completeness)}
                    </span>
                  ),
                },
                {
                  title: 'The rest',
                  cell: (day) => (day.paid < day.orders ? <Badge label={day.outlook} /> : null),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}

function Ageing({ tally }: { tally: BreakTally }): JSX.Element {
  const inCurrency = (currency: string): GridColumn<BreakTally['ages'][number]> => ({
    title: currency,
    kind: 'figure',
    cell: (age) => age.money[currency] && money(age.money[currency], currency),
  });
  return (
    <Card title="Open breaks by age" about="Counted back from the cutoff, with the money in question">
      <Grid
        label="Ages"
        rows={tally.ages}
        columns={[
          { title: 'Age', cell: (age) => words(age.label) },
          { title: 'Breaks', kind: 'figure', cell: (age) => count(age.breaks) },
          { title: 'Share', cell: (age) => <progress value={age.breaks} max={tally.open} /> },
          ...Object.keys(tally.money.open).map(inCurrency),
        ]}
      />
    </Card>
  );
}

/** The first column wraps, so that a long id leaves room for the amount. */
const breakColumns = (job: string): GridColumn<Row>[] => [
  {
    title: 'Break',
    cell: (each) => (
      <div class="wrapping">
        <a href={withQuery('/breaks', { job, break: each.id })}>{wordsOf(each.kind).title}</a>
        <small>
          {nounOf(each)} {nameOf(each)}
        </small>
      </div>
    ),
  },
  amountColumn('Amount', ({ amount }) => amount),
  CURRENCY,
];

interface TodayProps {
  /** The job's key. */
  job: string;
  run: Wire<RunView>;
  trend: TrendPoint[];
}

export function ReconciliationToday({ job, run, trend }: TodayProps): JSX.Element {
  const { timezone, breaks, nothingReconciled } = run.summary as ReconcileSummary;
  // The summary is as the run left it. The list also knows what has been accepted since.
  const answer = useApi<BreakList>(ofRun(run.id, '/breaks', { change: 'new', limit: ROWS_SHOWN }));
  const tally = answer.data?.tally ?? breaks;
  const link = (params: Params = {}): string => withQuery('/breaks', { job, ...params });
  const [moneySection] = run.overview?.sections ?? [];
  const since = breaks.comparedWith
    ? `Since ${time(breaks.comparedWith, timezone)}`
    : "In the job's first run, all are new";

  return (
    <>
      <div class="card summary">
        <Verdict tally={tally} nothingReconciled={nothingReconciled} href={link()} />
        <Figures
          figures={[
            ...Object.entries(tally.money.open).map(([currency, minor]) => ({
              label: `At stake, ${currency}`,
              value: money(minor, currency),
            })),
            { label: 'New', value: count(tally.new), href: link({ change: 'new' }) },
            { label: 'Persisting', value: count(tally.persisting), href: link({ change: 'persisting' }) },
            { label: 'Resolved', value: count(tally.resolved), href: link({ view: 'resolved' }) },
            ...(tally.gone > 0 ? [{ label: 'Gone', value: count(tally.gone), href: link({ view: 'gone' }) }] : []),
            { label: 'Accepted', value: count(tally.accepted), href: link({ view: 'accepted' }) },
          ]}
        />
      </div>
      {moneySection && (
        <Card
          title="Money by currency"
          about={<a href={withQuery('/tables', { job })}>{plural(run.counts.orders ?? 0, 'order')}</a>}
        >
          <SectionGrid {...moneySection} />
        </Card>
      )}
      <div class="columns">
        {trend.length > 1 && <Trends trend={trend} zone={timezone} />}
        {tally.open > 0 && (
          <Card title="Largest new breaks" about={since} actions={<a href={link({ change: 'new' })}>See all</a>}>
            <Loaded answer={answer}>
              {(list) =>
                list.matching === 0 ? (
                  <Empty title="No new breaks" />
                ) : (
                  <Grid label="New breaks" rows={list.breaks} columns={breakColumns(job)} />
                )
              }
            </Loaded>
          </Card>
        )}
        <Completeness run={run.id} zone={timezone} />
      </div>
      {tally.open > 0 && <Ageing tally={tally} />}
    </>
  );
}
