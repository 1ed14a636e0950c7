import type { JSX } from 'preact';
import type { ReconcileSummary } from '../../reconcile/results/index.js';
import type { SettledMoney } from '../../reconcile/settlement/rules/summary.js';
import type { RunView } from '../../server/run-view.js';
import { BUILT_IN_NAMES } from '../../sources/built-in.js';
import type { Wire } from '../api.js';
import { amountColumn, CURRENCY, Grid } from '../parts/grid.js';
import { Card, type Figure, Figures, toneOf } from '../parts/layout.js';
import { RunScope } from '../parts/run-scope.js';
import { Empty } from '../parts/states.js';
import { sameRun, withQuery } from '../route.js';
import { count, words } from '../words.js';
import { TableTabs } from './tables.js';

const AMOUNTS = ['gross', 'refunds', 'fees', 'disputes', 'other', 'net'] as const;

const MEANINGS: Record<string, string> = {
  closed: 'Closed: it does.',
  differs: 'Differs: it does not, often because it began before the files do.',
  open: 'Open: it is not paid out yet.',
  unstated: 'Unstated: no row gives its amount.',
};

function meaningsOf(statuses: readonly string[], carriedIn: number): string {
  const meanings = statuses.flatMap((status) => MEANINGS[status] ?? []);
  const remark = `Of those that differ, ${count(carriedIn)} began before the books did, which needs nobody.`;
  return [...meanings, ...(carriedIn > 0 ? [remark] : [])].join(' ');
}

function Settlement({ run }: { run: Wire<RunView> }): JSX.Element {
  const { settled, batches, batchesCarriedIn = 0, deposits } = run.summary as ReconcileSummary;
  if (!settled || !batches) {
    return (
      <Empty title="This run has no payouts">
        Add an export from {BUILT_IN_NAMES} to check each payout, and a bank statement to see it arrive.
      </Empty>
    );
  }
  const byStatus = (table: string, counts: Record<string, number>, excused = 0): Figure[] =>
    Object.entries(counts).map(([status, rows]) => ({
      label: words(status),
      value: count(rows),
      isFlagged: toneOf(status) === 'bad' && rows > excused,
      href: withQuery('/settlement', { ...sameRun(run.id), table, 'where.status': status }),
    }));
  return (
    <>
      <div class="columns">
        <Card title="Payouts" about="Does each equal its charges, less refunds, fees and disputes?">
          <Figures figures={byStatus('settlement', batches, batchesCarriedIn)} />
          <small class="more">{meaningsOf(Object.keys(batches), batchesCarriedIn)}</small>
        </Card>
        <Card title="At the bank" about="Did each payout arrive?">
          {deposits ? (
            <Figures figures={byStatus('deposits', deposits)} />
          ) : (
            <p class="quiet">No bank statement was given.</p>
          )}
        </Card>
      </div>
      <TableTabs run={run} tables={[...(deposits ? ['deposits'] : []), 'settlement']} />
      <Card title="From gross to net">
        <Grid<SettledMoney>
          label="Settled money"
          rows={settled}
          columns={[
            { title: 'Processor', cell: (row) => words(row.processor) },
            CURRENCY,
            ...AMOUNTS.map((name) => amountColumn<SettledMoney>(words(name), (row) => row[name])),
          ]}
        />
      </Card>
    </>
  );
}

export const SettlementPage = (): JSX.Element => (
  <RunScope title="Settlement" about="Each payout, from its charges to the bank." reconciliations="only">
    {(run) => <Settlement run={run} />}
  </RunScope>
);
