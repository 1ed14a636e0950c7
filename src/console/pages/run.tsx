import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { plural } from '../../core/words.js';
import type { BreakList } from '../../library/breaks/list.js';
import type { ReconcileSummary } from '../../reconcile/results/index.js';
import type { LiveRun } from '../../server/run-view.js';
import { ofRun, post, useApi, type Wire } from '../api.js';
import { rememberJob } from '../chosen-job.js';
import { isReconciliation, JOBS } from '../jobs.js';
import { ActionButton, DownloadButton } from '../parts/controls.js';
import { Dag, piecesOf, stateIn } from '../parts/dag.js';
import { Findings } from '../parts/findings.js';
import { Grid } from '../parts/grid.js';
import { Badge, Card, Figures, Page } from '../parts/layout.js';
import { Loaded, Notices, Problem } from '../parts/states.js';
import { Verdict } from '../parts/verdict.js';
import { withQuery } from '../route.js';
import { useIsOperator } from '../session.js';
import { count, duration, size, time, words } from '../words.js';
import { BackToFilesLink } from './new-run/links.js';

// Another process may retry a run that has stopped.
const REFRESH_MS = { running: 400, failed: 3000, cancelled: 3000, completed: false } as const;

type RunProps = { run: Wire<LiveRun> };

function Actions({ run, onChange }: RunProps & { onChange(): void }): JSX.Element {
  const isOperator = useIsOperator();
  const ask = (action: string) => (): Promise<void> => post(ofRun(run.id, action)).then(onChange);
  return (
    <>
      {run.temporalLink && (
        <a class="button" href={run.temporalLink} target="_blank" rel="noreferrer">
          Open in Temporal
        </a>
      )}
      {isOperator && run.status === 'running' && <ActionButton work={ask('/cancel')}>Cancel</ActionButton>}
      {(run.status === 'failed' || run.status === 'cancelled') && <BackToFilesLink run={run.id} />}
      {isOperator && (run.status === 'failed' || run.status === 'cancelled') && (
        <ActionButton isPrimary work={ask('/retry')}>
          Retry
        </ActionButton>
      )}
      {run.status === 'completed' && (
        <>
          {isReconciliation(run) && <DownloadButton path={ofRun(run.id, '/report')}>Download report</DownloadButton>}
          <a class="button" href={withQuery('/audit', { run: run.id })}>
            Audit
          </a>
        </>
      )}
    </>
  );
}

function NextStep({ run }: RunProps): JSX.Element {
  const { breaks, nothingReconciled } = run.summary as ReconcileSummary;
  // The summary is as the run left it. The list also knows what has been accepted since.
  const tally = useApi<BreakList>(ofRun(run.id, '/breaks', { limit: 1 })).data?.tally ?? breaks;
  return (
    <div class="card summary">
      <Verdict tally={tally} nothingReconciled={nothingReconciled} />
      <a class="button primary" href={withQuery('/breaks', { run: run.id })}>
        Review the breaks
      </a>
    </div>
  );
}

function Results({ run }: RunProps): JSX.Element {
  // That table also has what is not yet a problem, so its count would contradict that of the open breaks.
  const tables = Object.entries(run.counts).filter(([table]) => table !== 'breaks');
  const figures = tables.map(([table, rows]) => ({
    label: words(table),
    value: count(rows),
    href: withQuery('/tables', { run: run.id, table }),
  }));
  return (
    <>
      {isReconciliation(run) && <NextStep run={run} />}
      <div class="card">
        <Figures figures={figures} />
      </div>
      <Notices notices={run.notices} />
      <Findings run={run} />
    </>
  );
}

const listTitle = (listed: number, all: number, noun: string): string =>
  listed < all ? `${count(listed)} of ${plural(all, noun)}` : plural(all, noun);

const Details = ({ run }: RunProps): JSX.Element => (
  <>
    <details class="card">
      <summary>{listTitle(run.files.length, run.fileCount, 'input file')}</summary>
      <Grid
        label="Input files"
        rows={run.files}
        columns={[
          { title: 'File', cell: (file) => file.name },
          { title: 'Read as', cell: (file) => words(file.role) },
          { title: 'Size', kind: 'figure', cell: (file) => size(file.bytes) },
          { title: 'SHA-256', cell: (file) => <code>{file.sha256}</code> },
        ]}
      />
    </details>
    <details class="card">
      <summary>{listTitle(run.steps.length, piecesOf(...run.progress), 'step')}</summary>
      <Grid
        label="Every step"
        rows={run.steps}
        columns={[
          { title: 'Step', cell: (step) => words(step.name) },
          { title: 'Of', cell: (step) => step.item },
          { title: 'State', cell: (step) => <Badge label={step.reused ? 'reused' : stateIn(run, step.status)} /> },
          { title: 'Attempts', kind: 'figure', cell: (step) => step.attempts },
          { title: 'Rows', kind: 'figure', cell: (step) => count(step.rows) },
          { title: 'Took', kind: 'figure', cell: (step) => duration(step.ms) },
        ]}
      />
    </details>
  </>
);

export function RunPage({ id }: { id: string }): JSX.Element {
  const answer = useApi<LiveRun>(ofRun(id), { againIn: ({ status }) => REFRESH_MS[status] });
  const jobKey = answer.data?.jobKey;
  useEffect(() => {
    if (jobKey) rememberJob(jobKey);
  }, [jobKey]);
  return (
    <Loaded answer={answer}>
      {(run) => {
        const facts = [
          `Run ${run.id}`,
          run.cutoff && `as of ${time(run.cutoff, run.timezone)}`,
          `started ${time(run.startedAt)}`,
          run.ms !== null && `took ${duration(run.ms)}`,
        ];
        return (
          <Page
            title={`${JOBS[run.job].title}: ${run.title}`}
            about={
              <>
                <span role="status">
                  <Badge label={run.status} />
                </span>{' '}
                {facts.filter(Boolean).join(' · ')}
              </>
            }
            actions={<Actions run={run} onChange={answer.reload} />}
          >
            {run.status === 'failed' && <Problem error={run.failure} />}
            {run.status === 'completed' && <Results run={run} />}
            <Card
              title="Steps"
              about={
                (run.status === 'failed' || run.status === 'cancelled') &&
                'A retry reuses finished steps and the stored files. For a corrected file, start a new run.'
              }
            >
              <Dag run={run} progress={run.progress} />
            </Card>
            <Details run={run} />
          </Page>
        );
      }}
    </Loaded>
  );
}
