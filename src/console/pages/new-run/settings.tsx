import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { UploadedRun } from '../../../server/api/uploading.js';
import { useAction } from '../../api.js';
import { DEFAULT_JOB, isReconciliation, JOBS } from '../../jobs.js';
import { LABELS } from '../../labels.js';
import { Field, onSubmit, Select, startRun } from '../../parts/controls.js';
import { Card } from '../../parts/layout.js';
import { Problem } from '../../parts/states.js';
import { type Feed, mappingOf, type Sources } from './columns.js';
import type { ChosenFile, Reading } from './file.js';

const JOB_CHOICES = Object.fromEntries(
  Object.entries(JOBS).flatMap(([job, { uploadLabel }]) => (uploadLabel ? [[job, uploadLabel]] : [])),
);
const DATE_ORDERS = {
  'day-first': 'Day first: 31/01/26',
  'month-first': 'Month first: 01/31/26',
  'year-first': 'Year first: 26/01/31',
};

type Labelled = Exclude<keyof Reading, 'strict'>;

interface SettingsProps {
  files: ChosenFile[];
  reading: Reading;
  sources: Partial<Record<Feed, Sources>>;
  timezone: string;
  onTimezone(zone: string): void;
}

export function Settings({ files, reading, sources, timezone, onTimezone }: SettingsProps): JSX.Element {
  const [job, setJob] = useState(DEFAULT_JOB);
  const action = useAction();
  const today = new Intl.DateTimeFormat('en-CA').format(new Date());

  function run({ name, cutoff, orderKey }: Record<string, string | undefined>): void {
    const used = Object.entries(sources).filter(([feed]) => files.some(({ role }) => role === feed));
    const request: UploadedRun = {
      job: job as UploadedRun['job'],
      files: files.map(({ id, role }) => ({ id, role })),
      name,
      cutoff,
      timezone,
      reading,
      mappings: Object.fromEntries(used.map(([feed, columns]) => [feed, mappingOf(columns)])),
      orderKey: orderKey || undefined,
    };
    action.start(() => startRun('/runs', request));
  }
  return (
    <Card title="Run">
      <form class="stack" onSubmit={onSubmit(run)}>
        <div class="fields">
          <Field label="Job">
            <Select label="Job" value={job} options={JOB_CHOICES} onChange={(chosen) => setJob(chosen as typeof job)} />
          </Field>
          {isReconciliation({ job }) && (
            <>
              <Field label="Cutoff" hint="Only what was posted and received before this counts.">
                <input name="cutoff" type="datetime-local" defaultValue={`${today}T00:00`} required />
              </Field>
              <Field label="Zone of the cutoff" hint="Times in the files that state no zone are read in it too.">
                <input
                  name="timezone"
                  list="zones"
                  defaultValue={timezone}
                  onChange={(event) => onTimezone(event.currentTarget.value)}
                  required
                />
              </Field>
              <Field label="Order key (optional)" hint="The metadata key or column that names the order in an export.">
                <input name="orderKey" />
              </Field>
            </>
          )}
          <Field label="Name" hint="Runs of one name share a history of breaks.">
            <input name="name" defaultValue="uploads" required />
          </Field>
        </div>
        <Problem error={action.error} />
        <div class="row">
          <button type="submit" class="primary" aria-busy={action.isBusy} disabled={action.isBusy}>
            Run
          </button>
        </div>
      </form>
    </Card>
  );
}

export function ReadingOptions({
  reading,
  onChange,
}: {
  reading: Reading;
  onChange(reading: Reading): void;
}): JSX.Element {
  const set = (name: keyof Reading, value: string): void => onChange({ ...reading, [name]: value.trim() || undefined });
  const choice = (name: Labelled, options: Record<string, string>): JSX.Element => (
    <Field label={LABELS[`reading.${name}`]}>
      <Select
        label={LABELS[`reading.${name}`]}
        value={reading[name]}
        options={{ '': 'As the column shows', ...options }}
        onChange={(value) => set(name, value)}
      />
    </Field>
  );
  const text = (name: Labelled, placeholder: string): JSX.Element => (
    <Field label={LABELS[`reading.${name}`]}>
      <input placeholder={placeholder} onChange={(event) => set(name, event.currentTarget.value)} />
    </Field>
  );
  return (
    <Card title="How the files are written" about="Only needed where a file leaves it open.">
      <div class="fields">
        {choice('dateOrder', DATE_ORDERS)}
        {choice('decimalMark', { point: 'Point: 1,234.50', comma: 'Comma: 1.234,50' })}
        {text('inputTimezone', 'That of the cutoff')}
        {text('encoding', 'UTF-8')}
        {text('sheet', 'The one that fits')}
      </div>
    </Card>
  );
}
