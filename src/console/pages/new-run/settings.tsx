import type { JSX } from 'preact';
import type { JobName } from '../../../jobs/index.js';
import type { LiveRun } from '../../../server/run-view.js';
import { ofRun, post, UNTIL_IT_ENDS, useAction, useApi } from '../../api.js';
import { isReconciliation, JOBS } from '../../jobs.js';
import { LABELS } from '../../labels.js';
import { Field } from '../../parts/controls.js';
import { Card } from '../../parts/layout.js';
import { Problem } from '../../parts/states.js';
import { TextField } from '../../parts/text-field.js';
import { go } from '../../route.js';
import { changeDraft, changeOptions, type Draft, type DraftOptions, discardDraft, followRun } from './draft.js';
import { WritingFields } from './file-settings.js';
import { ChoiceField } from './inputs.js';
import type { Obstacle } from './obstacles.js';
import { filled, type Plan, requestOf } from './plan.js';

const JOB_CHOICES = Object.entries(JOBS).flatMap(([job, { uploadLabel }]): [string, string][] =>
  uploadLabel ? [[job, uploadLabel]] : [],
);

function MoreSettings({ options }: { options: DraftOptions }): JSX.Element {
  return (
    <details>
      <summary>More settings</summary>
      <div class="fields more">
        <TextField
          label={LABELS.orderKey}
          name="orderKey"
          hint="The metadata key or column that names the order in an export."
          value={[options.orderKey ?? []].flat().join(', ')}
          onChange={(orderKey) => changeOptions({ orderKey })}
        />
        <TextField
          label={LABELS.currency}
          placeholder="Such as EUR"
          value={options.currency}
          onChange={(code) => changeOptions({ currency: code.toUpperCase() })}
        />
      </div>
    </details>
  );
}

/** For a job whose files are all read alike. */
function CommonWriting({ options: { reading = {} } }: { options: DraftOptions }): JSX.Element {
  const { inputTimezone: timezone, ...others } = reading;
  return (
    <WritingFields
      settings={{ ...others, timezone }}
      sheets={[]}
      onChange={({ timezone: inputTimezone = timezone, ...changes }) =>
        changeOptions({ reading: filled({ ...reading, ...changes, inputTimezone }) })
      }
    />
  );
}

function CutoffFields({ plan: { cutoff, options } }: { plan: Plan }): JSX.Element {
  return (
    <>
      <TextField
        label={LABELS.cutoff}
        name="cutoff"
        type="datetime-local"
        hint="Only what came before this counts. To close a month, give the first of the next."
        value={cutoff}
        onChange={(typed) => changeDraft({ cutoff: typed })}
      />
      <TextField
        label={LABELS.timezone}
        name="timezone"
        list="zones"
        hint="Times in the files that state no zone are read in it too."
        value={options.timezone}
        onChange={(timezone) => changeOptions({ timezone: timezone || 'UTC' })}
      />
      <TextField
        label={LABELS.from}
        name="from"
        type="date"
        hint="Money that belongs before this day is carried in, and is no break."
        value={options.from}
        onChange={(from) => changeOptions({ from })}
      />
    </>
  );
}

/** What became of the run that these files were last given to. */
function LastRun({ id }: { id: string }): JSX.Element | null {
  const { data: run } = useApi<LiveRun>(ofRun(id), UNTIL_IT_ENDS);
  if (!run || run.status === 'completed') return null;
  return (
    <>
      <p>
        <a href={`/runs/${id}`}>
          The last run of these files {run.status === 'running' ? 'is still going' : 'did not complete'}.
        </a>
      </p>
      {run.status === 'failed' && <Problem error={run.failure} />}
    </>
  );
}

interface SettingsProps {
  draft: Draft;
  plan: Plan;
  obstacles: Obstacle[];
}

export function Settings({ draft, plan, obstacles }: SettingsProps): JSX.Element {
  const action = useAction();
  async function start(): Promise<void> {
    const { run } = await post<{ run: string }>('/runs', requestOf(draft, plan));
    changeDraft({ run });
    followRun();
    go(`/runs/${run}`);
  }
  return (
    <Card title="Run">
      <div class="stack">
        <div class="fields">
          {draft.addsTo === null && (
            <Field label="Name of the job" hint="Next month, you add only the new downloads to it.">
              <input
                name="name"
                maxLength={100}
                value={draft.name}
                onInput={(event) => changeDraft({ name: event.currentTarget.value })}
              />
            </Field>
          )}
          {isReconciliation(draft) && <CutoffFields plan={plan} />}
          {draft.addsTo === null && (
            <ChoiceField
              label="What to do"
              value={draft.job}
              options={JOB_CHOICES}
              onChange={(job) => changeDraft({ job: job as JobName })}
            />
          )}
        </div>
        {isReconciliation(draft) ? <MoreSettings options={plan.options} /> : <CommonWriting options={plan.options} />}
        {draft.run && <LastRun id={draft.run} />}
        <Problem error={action.error} />
        <div id="obstacles" role="status">
          {obstacles.length > 0 && (
            <ul class="notice warn obstacles">
              {obstacles.map(({ text, file }, index) => (
                <li key={index}>{file ? <a href={`#file-${file}`}>{text}</a> : text}</li>
              ))}
            </ul>
          )}
        </div>
        <div class="row">
          <button
            type="button"
            class="primary"
            aria-describedby="obstacles"
            aria-busy={action.isBusy}
            disabled={action.isBusy || obstacles.length > 0}
            onClick={() => action.start(start)}
          >
            Run
          </button>
          <button type="button" class="end" onClick={discardDraft}>
            Start over
          </button>
        </div>
      </div>
    </Card>
  );
}
