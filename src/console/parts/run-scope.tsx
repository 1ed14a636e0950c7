import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext, useEffect } from 'preact/hooks';
import type { JobResults, TitledRun } from '../../server/results.js';
import type { LiveRun } from '../../server/run-view.js';
import { ofRun, UNTIL_IT_ENDS, useApi, type Wire } from '../api.js';
import { followedJob, rememberJob, useJobResults } from '../chosen-job.js';
import { isReconciliation } from '../jobs.js';
import { currentParams, go, setParams, withQuery } from '../route.js';
import { jobTitle, runTitle, time } from '../words.js';
import { Select } from './controls.js';
import { Page } from './layout.js';
import { Empty, Loaded } from './states.js';

const ShowLatest = createContext<() => void>(() => {});

/** For a page that has made a new run of its job. Calling it moves the page to the job's current result. */
export const useShowLatest = (): (() => void) => useContext(ShowLatest);

const runOptions = (runs: readonly TitledRun[]): [string, string][] => runs.map((run) => [run.id, runTitle(run)]);

export const jobOptions = (jobs: readonly JobResults[]): [string, string][] =>
  jobs.map(({ key, title, job }) => [key, jobTitle(title, job)]);

interface PickerProps {
  jobs: JobResults[];
  job: JobResults | undefined;
  shown: TitledRun | undefined;
}

function Picker({ jobs, job, shown }: PickerProps): JSX.Element {
  const params = currentParams();
  function chooseJob(key: string): void {
    const isSameKind = jobs.find((each) => each.key === key)?.job === job?.job;
    // Another kind of job has other tables and columns.
    const kept = isSameKind ? params : { id: params.id, search: params.search, sql: params.sql };
    go(withQuery(location.pathname, { ...kept, job: key, run: null, offset: null }));
  }
  const runs = job?.runs ?? [];
  const unlisted = shown && !runs.some(({ id }) => id === shown.id) ? [shown] : [];
  const latest = job ? [['', `Latest: ${runTitle(job.runs[0])}`] as [string, string]] : [];
  const unchosen = job ? [] : [['', 'Choose a job'] as [string, string]];
  return (
    <>
      {(jobs.length > 1 || !job) && (
        <Select label="Job" value={job?.key} options={[...unchosen, ...jobOptions(jobs)]} onChange={chooseJob} />
      )}
      {job && (
        <Select
          label="Run"
          value={params.run ? shown?.id : ''}
          options={[...latest, ...runOptions([...unlisted, ...runs])]}
          onChange={(run) => setParams({ run, job: run ? null : job.key })}
        />
      )}
    </>
  );
}

function NewerRun({ shown, job }: { shown: TitledRun; job: JobResults }): JSX.Element | null {
  const [latest] = job.runs;
  const showLatest = useShowLatest();
  if (latest.id === shown.id) return null;
  const asOf = ({ cutoff, timezone }: TitledRun): string => time(cutoff ?? '', timezone);
  const isToCome = Date.parse(shown.cutoff ?? '') > Date.now();
  const text =
    latest.cutoff === shown.cutoff
      ? `There is a newer run, of ${time(latest.startedAt, latest.timezone)}.`
      : `You are looking at ${asOf(shown)}. ${isToCome ? 'That is still to come. The latest run is' : 'There is a newer run,'} as of ${asOf(latest)}.`;
  return (
    <p class="notice warn" role="status">
      <span>{text}</span>
      <button type="button" onClick={showLatest}>
        Show the latest
      </button>
    </p>
  );
}

export function NoResult({ of }: { of: 'reconciliation' | 'run' }): JSX.Element {
  const { job } = currentParams();
  return (
    <Empty title={job ? `The job "${job}" has no result yet` : `No ${of} has completed yet`}>
      <a href="/">Start from Today</a>
    </Empty>
  );
}

interface ScopeProps {
  title: string;
  about: string;
  /** Set if the page suits no other kind of run. */
  reconciliations?: 'only';
  /** They stay in the page when the run changes, and so keep what was typed. */
  children(run: Wire<LiveRun>): ComponentChildren;
}

/**
 * A page about one completed run. That is the `run` in its address. Without one, it is the current result of the `job`
 * in its address, or of the usual job, and the page moves on when that job has a newer one.
 */
export function RunScope({ title, about, reconciliations, children }: ScopeProps): JSX.Element {
  const params = currentParams();
  const results = useJobResults();
  const fits = (each: Pick<TitledRun, 'job'>): boolean => reconciliations !== 'only' || isReconciliation(each);
  const all = results.data?.jobs ?? [];
  const jobs = all.filter(fits);
  const followed = followedJob(all, fits, params.job);
  const id = params.run ?? followed?.runs[0].id;
  const view = useApi<LiveRun>(id ? ofRun(id) : null, UNTIL_IT_ENDS);
  const job = params.run ? jobs.find(({ key }) => key === view.data?.jobKey) : followed;

  useEffect(() => {
    if (!job) return;
    rememberJob(job.key);
    if (!params.run && params.job !== job.key) setParams({ job: job.key, offset: params.offset }, 'replaceState');
  }, [job?.key, params.job, params.run]);

  function showLatest(): void {
    results.reload();
    if (job) setParams({ run: null, job: job.key, offset: currentParams().offset }, 'replaceState');
  }
  function content(run: Wire<LiveRun>): ComponentChildren {
    if (!fits(run)) return <Empty title="This run is not a reconciliation">Choose a job above.</Empty>;
    if (run.status === 'completed') return children(run);
    return (
      <Empty title="This run has no results">
        <a href={`/runs/${run.id}`}>See where it stands</a>
      </Empty>
    );
  }

  const shown = view.isLoading ? undefined : view.data;
  return (
    <ShowLatest.Provider value={showLatest}>
      <Page title={title} about={about} actions={jobs.length > 0 && <Picker jobs={jobs} job={job} shown={shown} />}>
        {params.run && job && shown?.status === 'completed' && <NewerRun shown={shown} job={job} />}
        {id ? (
          <Loaded answer={view}>{content}</Loaded>
        ) : (
          <Loaded answer={results}>{() => <NoResult of={reconciliations ? 'reconciliation' : 'run'} />}</Loaded>
        )}
      </Page>
    </ShowLatest.Provider>
  );
}
