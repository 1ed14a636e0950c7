import { invariant } from '../core/errors.js';
import type { PullSource } from '../pull/options.js';
import { attemptStep, type StepContext } from '../steps/step.js';

/** Brings one of the run's sources up to date. A run that has its manifest already needs no network. */
export async function pull(context: StepContext, position: number): Promise<void> {
  const { home, run, signal } = context;
  const { name: job, pull: request } = run.request;
  invariant(job !== undefined && request, 'only a named job with sources pulls');
  if (home.manifests.has(run.id)) return;

  const source = request.sources[position] as PullSource;
  const { timezone, cutoff, freshSince = run.startedAt / 1000 } = request;
  await attemptStep(context, { name: 'pull', position, item: source.name }, async (attempt) => {
    const { pullSource } = await import('../pull/pull-source.js');
    const { records } = await pullSource(home, { job, source, timezone, signal, cutoff, freshSince });
    home.store.transaction(() => home.steps.finish(attempt, { rows: records }));
  });
}
