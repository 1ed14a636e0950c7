import type { JSX } from 'preact';
import { plural } from '../../core/words.js';
import type { NormalizeSummary } from '../../normalize/results.js';
import type { Operator } from '../../schedule/service/operator.js';
import type { JobToday } from '../../server/today.js';
import { useApi, type Wire } from '../api.js';
import { isReconciliation, JOBS } from '../jobs.js';
import { AddFilesLink } from '../parts/add-files.js';
import { ActionButton, startRun } from '../parts/controls.js';
import { Findings } from '../parts/findings.js';
import { Badge, CardHeading, Page } from '../parts/layout.js';
import { Empty, Loaded, Notices, Problem } from '../parts/states.js';
import { inPlainWords } from '../plain-words.js';
import { withQuery } from '../route.js';
import { useIsOperator } from '../session.js';
import { count, time } from '../words.js';
import { Welcome } from './new-run/index.js';
import { WaitingFiles } from './new-run/links.js';
import { ReconciliationToday } from './today-reconciliation.js';

interface Today {
  jobs: JobToday[];
  problems: Awaited<ReturnType<Operator['problems']>>;
}

type JobProps = { job: Wire<JobToday> };

// These two say why the result that is shown may not be the one that the reader expects.

function UnfinishedRun({ job: { lastRun } }: JobProps): JSX.Element | null {
  if (!lastRun || lastRun.status === 'completed') return null;
  const { id, status, startedAt, failure } = lastRun;
  return (
    <p class={status === 'failed' ? 'notice bad' : 'notice'}>
      <span>
        <Badge label={status} /> The run of {time(startedAt)}
        {failure && status === 'failed' ? `: ${inPlainWords(failure.fault?.problem ?? failure.message)}` : ''}
      </span>
      <a href={`/runs/${id}`}>See the run</a>
    </p>
  );
}

function UnfinishedDay({ job: { named, lastRun } }: JobProps): JSX.Element | null {
  const day = named?.days[0];
  if (!day || day.status === 'completed' || (day.run === lastRun?.id && day.status === lastRun.status)) return null;
  return (
    <p class="notice warn">
      <span>
        <Badge label={day.status} /> {day.day} ({named.timezone}){day.problem && `: ${inPlainWords(day.problem)}`}
      </span>
    </p>
  );
}

function scheduleOf(named: JobProps['job']['named']): string {
  if (named?.paused) return 'schedule paused in Temporal';
  return named?.nextRun ? `next run ${time(named.nextRun, named.timezone)}` : 'not scheduled';
}

function UndeliveredAlerts({ job: { named } }: JobProps): JSX.Element | null {
  const refused = named?.undeliveredAlerts.filter(({ problem }) => problem) ?? [];
  if (refused.length === 0) return null;
  return (
    <p class="notice warn">
      Alerts not delivered: {refused.length}, because {refused[0]?.problem}. They will be sent again.
    </p>
  );
}

function Result({ job }: JobProps): JSX.Element {
  const { result, damage } = job;
  if (damage) return <Problem error={damage} />;
  if (!result) return <Empty title="No result yet" />;
  if (isReconciliation(result))
    return <ReconciliationToday key={result.id} job={job.key} run={result} trend={job.trend} />;
  const events = JOBS[result.job].hasRejects && (result.summary as NormalizeSummary).counts;
  return (
    <>
      {events ? (
        <p class={events.rejects > 0 ? 'verdict warn' : 'verdict good'}>
          <a href={withQuery('/tables', { job: job.key, table: 'rejects' })}>{plural(events.rejects, 'reject')}</a>{' '}
          among {count(events.orders + events.rejects)} records
        </p>
      ) : (
        <p class="quiet">{result.overview?.lead.join(' ')}</p>
      )}
      <Findings run={result} />
    </>
  );
}

/** With several jobs, one that is in trouble must not be out of sight. */
const JobIndex = ({ jobs }: Pick<Wire<Today>, 'jobs'>): JSX.Element => (
  <nav class="row" aria-label="Jobs">
    {jobs.map(({ title, named, lastRun }, index) => {
      const status = [named?.days[0]?.status, lastRun?.status].find((each) => each && each !== 'completed');
      return (
        <a key={index} class="button job-link" href={`#job-${index + 1}`}>
          <span>{title}</span> {status && <Badge label={status} />}
        </a>
      );
    })}
  </nav>
);

function Job({ job, id }: JobProps & { id: string }): JSX.Element {
  const { title, named, result } = job;
  const isOperator = useIsOperator();
  const zone = (result?.settings as { timezone?: string } | undefined)?.timezone;
  const facts = [
    JOBS[job.job].title,
    result && (result.cutoff ? `as of ${time(result.cutoff, zone)}` : `run ${time(result.startedAt)}`),
    scheduleOf(named),
  ];
  return (
    <section class="job" id={id}>
      <header class="heading">
        <div>
          <h2>{title}</h2>
          <p>{facts.filter(Boolean).join(' · ')}</p>
        </div>
        <div class="row">
          {result && (
            <a class="button" href={`/runs/${result.id}`}>
              Open the run
            </a>
          )}
          {!named && result && isReconciliation(result) && <AddFilesLink name={result.name} />}
          {named && isOperator && job.lastRun?.status !== 'running' && (
            <ActionButton work={() => startRun(`/jobs/${encodeURIComponent(named.name)}/run`)}>Run now</ActionButton>
          )}
        </div>
      </header>
      <UnfinishedDay job={job} />
      <UndeliveredAlerts job={job} />
      <UnfinishedRun job={job} />
      <CardHeading.Provider value="h3">
        <Result job={job} />
      </CardHeading.Provider>
      <Notices notices={result?.notices ?? []} />
    </section>
  );
}

export function TodayPage(): JSX.Element {
  const answer = useApi<Today>('/today', {
    againIn: ({ jobs }) => (jobs.some((job) => job.lastRun?.status === 'running') ? 1500 : 15_000),
  });
  const isOperator = useIsOperator();
  const isFirstVisit = answer.data?.jobs.length === 0;
  const newRun = (
    <a class="button" href="/new">
      New run
    </a>
  );
  return (
    <Page
      title={isFirstVisit ? 'Welcome to daybook' : 'Today'}
      about={isFirstVisit && 'See which orders were paid, refunded or wrong as of any moment, and prove it later.'}
      actions={isOperator && !isFirstVisit && newRun}
    >
      <Loaded answer={answer}>
        {({ jobs, problems }) => (
          <>
            {Object.values(problems).map((message) => message && <Problem key={message} error={{ message }} />)}
            {isFirstVisit ? <Welcome /> : <WaitingFiles />}
            {jobs.length > 1 && <JobIndex jobs={jobs} />}
            {jobs.map((job, index) => (
              <Job key={job.key} id={`job-${index + 1}`} job={job} />
            ))}
          </>
        )}
      </Loaded>
    </Page>
  );
}
