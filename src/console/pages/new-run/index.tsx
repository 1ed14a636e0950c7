import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { UploadJob, UploadJobListing } from '../../../server/upload-jobs.js';
import { BUILT_IN_NAMES } from '../../../sources/built-in.js';
import { useApi } from '../../api.js';
import { DEFAULT_JOB, isReconciliation, JOBS } from '../../jobs.js';
import { ActionButton, Select, startRun } from '../../parts/controls.js';
import { Card, Page } from '../../parts/layout.js';
import { Empty, Loaded, Loading } from '../../parts/states.js';
import { currentParams, setParams } from '../../route.js';
import { useIsOperator } from '../../session.js';
import { chooseJob, type Draft, followRun, useDraft } from './draft.js';
import { DropZone } from './drop-zone.js';
import { FileCard, FirstRows, RemoveButton } from './file.js';
import { KeptFiles } from './kept-files.js';
import { obstaclesOf } from './obstacles.js';
import { type PlannedFile, usePlan } from './plan.js';
import { Settings } from './settings.js';

const OTHER_DEMOS = Object.entries(JOBS).filter(([job]) => job !== DEFAULT_JOB);

const Demos = (): JSX.Element => (
  <Card title="Or see it work first" about="A month of a small shop, with every kind of break in it.">
    <div class="stack">
      <div class="row">
        <ActionButton isPrimary work={() => startRun('/demo')}>
          Run the demo
        </ActionButton>
      </div>
      <p class="quiet">The other jobs have examples too:</p>
      <div class="row">
        {OTHER_DEMOS.map(([job, { title }]) => (
          <ActionButton key={job} work={() => startRun('/demo', { job })}>
            {title}
          </ActionButton>
        ))}
      </div>
    </div>
  </Card>
);

/** A file for a job that is no reconciliation, as it stands. */
const PlainFile = ({ file }: { file: PlannedFile }): JSX.Element => (
  <Card title={file.name} actions={<RemoveButton file={file} />}>
    {file.preview.data?.table && <FirstRows name={file.name} table={file.preview.data.table} />}
  </Card>
);

interface FormProps {
  draft: Draft;
  job?: UploadJob;
  jobNames: string[];
  sending: number;
}

function Form({ draft, job, ...others }: FormProps): JSX.Element {
  const plan = usePlan(draft, job);
  return (
    <>
      {job && <KeptFiles job={job} draft={draft} plan={plan} />}
      {plan.files.map((file) => (
        <div key={file.id} id={`file-${file.id}`} class="file">
          {isReconciliation(draft) ? <FileCard file={file} plan={plan} /> : <PlainFile file={file} />}
        </div>
      ))}
      {others.sending > 0 && <Loading what="Uploading" />}
      <Settings draft={draft} plan={plan} obstacles={obstaclesOf(draft, plan, others)} />
    </>
  );
}

function FormOfJob({ name, ...props }: FormProps & { name: string }): JSX.Element {
  const answer = useApi<UploadJob>(`/upload-jobs/${encodeURIComponent(name)}`);
  return <Loaded answer={answer}>{(job) => <Form {...props} job={job} />}</Loaded>;
}

function Uploading(): JSX.Element {
  const draft = useDraft();
  const [sending, setSending] = useState(0);
  const listed = useApi<{ jobs: UploadJobListing[] }>('/upload-jobs');
  const jobNames = listed.data?.jobs.map(({ name }) => name) ?? [];
  const { addsTo } = draft;
  const isEmpty = draft.files.length + sending === 0 && addsTo === null;
  useEffect(() => {
    const { to } = currentParams();
    followRun().then(() => {
      if (!to) return;
      chooseJob(to);
      setParams({ to: null }, 'replaceState');
    });
  }, []);

  const targets = [...new Set([...jobNames, ...(addsTo === null ? [] : [addsTo])])];
  const target = targets.length > 0 && (
    <Select
      label="The job that the files are for"
      value={addsTo ?? ''}
      options={[['', 'For a new job'], ...targets.map((name): [string, string] => [name, `Add to ${name}`])]}
      onChange={(name) => chooseJob(name || null)}
    />
  );
  const about =
    addsTo === null
      ? `Downloads from ${BUILT_IN_NAMES}, your bank, or any sheet of your own. They go no further than this server.`
      : 'The job has its earlier files, its layouts and its settings.';
  const form = { draft, jobNames, sending };
  return (
    <>
      <div class="columns">
        <Card
          title={addsTo === null ? 'Use your own files' : `New downloads for ${addsTo}`}
          about={about}
          actions={target}
        >
          <DropZone onSending={(change) => setSending((earlier) => earlier + change)} />
        </Card>
        {isEmpty && <Demos />}
      </div>
      {addsTo !== null && <FormOfJob key={addsTo} name={addsTo} {...form} />}
      {addsTo === null && !isEmpty && <Form {...form} />}
      <datalist id="zones">
        {['UTC', ...Intl.supportedValuesOf('timeZone')].map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}

export function Welcome(): JSX.Element {
  if (useIsOperator()) return <Uploading />;
  return <Empty title="A read-only token cannot start a run">Results appear here once there are any.</Empty>;
}

export const NewRunPage = (): JSX.Element => (
  <Page title="New run" about="Add files, check how they are read, and choose a cutoff.">
    <Welcome />
  </Page>
);
