import type { JSX } from 'preact';
import type { TitledRun } from '../../server/results.js';
import { useApi } from '../api.js';
import { JOBS } from '../jobs.js';
import { anyOf, Filter, PAGE_ROWS, Pager } from '../parts/controls.js';
import { Grid } from '../parts/grid.js';
import { Badge, Page } from '../parts/layout.js';
import { Empty, Loaded } from '../parts/states.js';
import { currentParams, withQuery } from '../route.js';
import { useIsOperator } from '../session.js';
import { duration, time } from '../words.js';

export function RunsPage(): JSX.Element {
  const { status, offset } = currentParams();
  const answer = useApi<{ runs: TitledRun[]; matching: number }>(
    withQuery('/runs', { status, offset, limit: PAGE_ROWS }),
    { againIn: () => 3000 },
  );
  const actions = (
    <>
      <Filter
        label="Status"
        param="status"
        options={anyOf('status', ['running', 'completed', 'failed', 'cancelled'])}
      />
      {useIsOperator() && (
        <a class="button primary" href="/new">
          New run
        </a>
      )}
    </>
  );
  return (
    <Page title="Runs" about="Every run in this home, newest first." actions={actions}>
      <Loaded answer={answer}>
        {({ runs, matching }) =>
          matching === 0 ? (
            <Empty title={status ? `No ${status} runs` : 'Nothing has been run yet'} />
          ) : (
            <div class="card">
              <Grid
                label="Runs"
                rows={runs}
                columns={[
                  {
                    title: 'Run',
                    cell: ({ id }) => (
                      <a class="code" href={`/runs/${id}`}>
                        {id}
                      </a>
                    ),
                  },
                  { title: 'Status', cell: (run) => <Badge label={run.status} /> },
                  { title: 'Job', kind: 'prose', cell: (run) => run.title },
                  { title: 'Cutoff', cell: ({ cutoff, timezone }) => cutoff && time(cutoff, timezone) },
                  { title: 'Kind', cell: (run) => JOBS[run.job].title },
                  { title: 'Started', cell: ({ startedAt }) => time(startedAt) },
                  { title: 'Took', kind: 'figure', cell: ({ ms }) => (ms === null ? null : duration(ms)) },
                ]}
              />
              <Pager matching={matching} />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
