import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { PeriodList, PeriodStatus } from '../../../close/types.js';
import { monthInWords } from '../../../core/plain-time.js';
import type { JobResults } from '../../../server/results.js';
import { useApi } from '../../api.js';
import { followedJob, rememberJob, useJobResults } from '../../chosen-job.js';
import { isReconciliation } from '../../jobs.js';
import { AddFilesLink } from '../../parts/add-files.js';
import { Select } from '../../parts/controls.js';
import { Badge, Page } from '../../parts/layout.js';
import { jobOptions, NoResult } from '../../parts/run-scope.js';
import { Empty, Loaded } from '../../parts/states.js';
import { currentParams, go, withQuery } from '../../route.js';
import { monthPath, ofPeriods } from './addresses.js';
import { ClosedMonth } from './closed-month.js';
import { History } from './history.js';
import { OpenMonth } from './open-month.js';

const MonthList = ({ job, periods, shown }: { job: string; periods: PeriodStatus[]; shown: string }): JSX.Element => (
  <nav class="tabs months" aria-label="Months">
    {periods.toReversed().map(({ period, status }) => (
      <a key={period} href={monthPath(job, period)} aria-current={period === shown ? 'page' : undefined}>
        {monthInWords(period)} <Badge label={status} />
      </a>
    ))}
  </nav>
);

function Months({ job }: { job: JobResults }): JSX.Element {
  const [latest] = job.runs;
  const answer = useApi<PeriodList>(ofPeriods(job.key), { version: latest.id });
  const params = currentParams();

  function content({ periods, next, timezone }: PeriodList): JSX.Element {
    const month = periods.find(({ period }) => period === (params.month ?? next)) ?? periods.at(-1);
    if (!month) return <Empty title="No month has ended yet">A month can be closed from the first of the next.</Empty>;
    const { period, status, closes } = month;
    const chosen = closes.find(({ number }) => String(number) === params.close);
    const close = chosen ?? (status === 'closed' ? closes.at(-1) : undefined);
    const lastClosed = periods.findLast((each) => each.status === 'closed');
    function stay(): void {
      // Without this, the page would move on to the next month to close.
      go(monthPath(job.key, period), 'replaceState');
      answer.reload();
    }
    const shared = { job: job.key, period, onChange: stay };
    return (
      <>
        <MonthList job={job.key} periods={periods} shown={period} />
        {close ? (
          <ClosedMonth key={close.seal} {...shared} close={close} lastClosed={lastClosed?.period} />
        ) : (
          <OpenMonth key={period} {...shared} next={next} name={latest.name} latestRun={latest.id} />
        )}
        {closes.some(({ reopened }) => reopened) && <History job={job.key} month={month} timezone={timezone} />}
      </>
    );
  }
  return <Loaded answer={answer}>{content}</Loaded>;
}

/** A month belongs to a job and not to one of its runs, so this page has no choice of run. */
export function ClosePage(): JSX.Element {
  const results = useJobResults();
  const params = currentParams();
  const all = results.data?.jobs ?? [];
  const jobs = all.filter(isReconciliation);
  const ofRun = jobs.find(({ runs }) => runs.some(({ id }) => id === params.run));
  const job = ofRun ?? followedJob(all, isReconciliation, params.job);
  useEffect(() => {
    if (job) rememberJob(job.key);
  }, [job?.key]);

  const actions = job && (
    <>
      {jobs.length > 1 && (
        <Select
          label="Job"
          value={job.key}
          options={jobOptions(jobs)}
          onChange={(key) => go(withQuery('/close', { job: key }))}
        />
      )}
      <AddFilesLink name={job.runs[0].name} />
    </>
  );
  return (
    <Page
      title="Close"
      about="A closed month never changes. What comes later is corrected in the next."
      actions={actions}
    >
      {job ? (
        <Months key={job.key} job={job} />
      ) : (
        <Loaded answer={results}>{() => <NoResult of="reconciliation" />}</Loaded>
      )}
    </Page>
  );
}
