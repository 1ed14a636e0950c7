import { jobOf } from '../../jobs/index.js';
import { pulledInputs } from '../../pull/pulled-inputs.js';
import { type Batch, batchesOf } from '../../steps/batches.js';
import { attemptStep, type StepContext } from '../../steps/step.js';
import type { KeptFile } from '../../store/manifests.js';
import { withDeparted } from './departed.js';
import { findInputs } from './find-inputs.js';
import { gather } from './gather.js';
import { chooseJob } from './same-job.js';

interface Manifest {
  series: string;
  files: readonly KeptFile[];
  notices: string[];
  /** What the job's sources could not give. */
  gaps: string[];
}

/**
 * Copies the inputs into the evidence folder and lists them. That settles which job the run belongs to, and so which
 * decisions it takes. A run that has its list already keeps both.
 */
export async function buildManifest(context: StepContext): Promise<{ batches: Batch[] }> {
  const { home, run } = context;
  if (home.manifests.has(run.id)) {
    home.steps.reuse({ run: run.id, name: 'manifest' }, { rows: home.manifests.files(run.id).length });
  } else {
    await attemptStep(context, { name: 'manifest' }, async (attempt) => {
      const { series, files, notices, gaps } = await draftManifest(context);
      home.store.transaction(() => {
        home.steps.finish(attempt, { rows: files.length });
        home.runs.setSeries(run.id, series);
        const given = gaps.length > 0 ? { ...(run.request.settings as object), pullGaps: gaps } : run.request.settings;
        const settings = jobOf(run).withDecisions?.(home, series, given);
        if (settings) home.runs.setSettings(run.id, settings);
        home.manifests.record(run.id, files, notices);
      });
    });
  }
  return { batches: batchesOf(home.manifests.files(run.id).map((file) => file.bytes)) };
}

async function draftManifest(context: StepContext): Promise<Manifest> {
  const { home, run } = context;
  const found = await findInputs(run.request, home.path, context.signal);
  const pulled = await pulledInputs(home, run.request, jobOf(run).catchAllRole);
  const notices = new Set([...found.notices, ...pulled.notices]);
  const present = [...pulled.files, ...(await gather(context, found.files, notices))];
  const { series, notices: aboutJob } = chooseJob(home, run, present);
  const { files, notices: aboutDeparted } = await withDeparted({ ...context, run: { ...run, series } }, present);
  await home.evidence.sync();
  return { series, files, notices: [...notices, ...aboutJob, ...aboutDeparted], gaps: pulled.gaps };
}
