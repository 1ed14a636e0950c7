import { basename, resolve } from 'node:path';
import { badOption, InputError } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import { formatInstant } from '../core/time.js';
import { someOf } from '../core/words.js';
import { type HomeOptions, withExistingHome } from '../runs/with-home.js';
import { forgottenSince } from '../store/forgotten-files.js';
import type { Home } from '../store/home.js';
import type { KeptFile } from '../store/manifests.js';
import type { Run } from '../store/runs.js';
import { type DecisionOptions, whoAndWhy } from './decider.js';

export interface ForgetOptions extends HomeOptions, DecisionOptions {
  /** The job's name, or the id of a job that has none. */
  job: string;
}

export interface ForgottenFile {
  name: string;
  role: string;
  sha256: string;
  by: string;
  /** ISO 8601, in UTC. */
  at: string;
  reason: string;
  seal: string;
}

type SeenFile = KeptFile & { run: string };

/** The newest version of each file that the job's next run would take over. */
function filesKept(home: Home, latest: Run): SeenFile[] {
  const files = new Map<string, SeenFile>();
  for (const run of home.runs.sinceLastCompleted(latest).toReversed()) {
    const isForgotten = forgottenSince(home, run);
    for (const file of home.manifests.files(run.id)) {
      if (!isForgotten(file)) files.set(`${file.role}:${file.name}`, { ...file, run: run.id });
    }
  }
  return [...files.values()];
}

/** A path names all the files of an archive. A name without its folder will do if only one file has it. */
function filesCalled(given: string, kept: readonly SeenFile[], job: string): SeenFile[] {
  const exact = kept.filter(({ name, path }) => name === given || path === resolve(given));
  if (exact.length > 0) return exact;
  const similar = kept.filter(({ name }) => basename(name) === given);
  const names = [...new Set(similar.map(({ name }) => name))];
  if (names.length === 1) return similar;

  const choices = names.length > 0 ? names : kept.map(({ name }) => name);
  throw new InputError({
    code: 'unknown_file',
    problem: `job ${job} keeps ${names.length > 0 ? 'several files' : 'no file'} named "${given}"`,
    remedy: `Nothing was forgotten.${choices.length > 0 ? ` It keeps ${someOf(choices)}.` : ''}`,
  });
}

/** Stops a job from counting a file that has left its inputs, from its next run on. Earlier runs stay as they are. */
export function forgetFile(file: string, options: ForgetOptions): Promise<ForgottenFile[]> {
  return withExistingHome(options, (home) => {
    const decider = whoAndWhy(options, 'the file should no longer count');
    if (!options.job) throw badOption(words`${option('job')} is missing`, 'Name the job that keeps the file.');
    const latest = home.runs.latestOfJob(options.job);
    if (!latest) {
      const problem = `no job named "${options.job}" has run in this home`;
      throw new InputError({ code: 'unknown_job', problem, remedy: '"daybook runs" lists what has been run.' });
    }
    const decisions = filesCalled(file, filesKept(home, latest), options.job).map(({ name, role, sha256, run }) => ({
      kind: 'forget' as const,
      series: latest.series,
      subject: name,
      details: { role, sha256 },
      run,
      ...decider,
    }));
    return home.decisions.addAll(decisions).map(({ subject, details, decidedAt, seal }) => {
      return { name: subject, ...details, ...decider, at: formatInstant(BigInt(decidedAt)), seal };
    });
  });
}
