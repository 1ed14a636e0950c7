import type { JSX } from 'preact';
import { plural } from '../../../core/words.js';
import type { JobFile, UploadJob } from '../../../server/upload-jobs.js';
import { Grid } from '../../parts/grid.js';
import { changeDraft, type Draft } from './draft.js';
import { daysInWords } from './inputs.js';
import type { Plan } from './plan.js';

/** The files that a job has from its earlier runs. */
export function KeptFiles({ job, draft, plan }: { job: UploadJob; draft: Draft; plan: Plan }): JSX.Element {
  function counts({ id, name }: JobFile): JSX.Element {
    const isLeftOut = draft.leftOut.includes(name);
    if (!isLeftOut && !plan.kept.some((file) => file.id === id)) return <span class="badge warn">Replaced</span>;
    const leftOut = isLeftOut ? draft.leftOut.filter((other) => other !== name) : [...draft.leftOut, name];
    return (
      <input
        type="checkbox"
        aria-label={`Count ${name}`}
        checked={!isLeftOut}
        onChange={() => changeDraft({ leftOut })}
      />
    );
  }
  return (
    <details class="card">
      <summary>
        {plural(plan.kept.length, 'earlier file')} of {job.name} will count too
      </summary>
      <p class="quiet">If you leave one out, the run reports the records that go with it.</p>
      <Grid
        label="Earlier files"
        rows={job.files}
        columns={[
          { title: 'Counts', cell: counts },
          { title: 'File', cell: ({ name }) => name },
          { title: 'Days', cell: ({ days }) => days && daysInWords(days) },
        ]}
      />
    </details>
  );
}
