import { resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { someOf } from '../../core/words.js';
import type { StepContext } from '../../steps/step.js';
import { forgottenSince, recalledSince } from '../../store/forgotten-files.js';
import type { KeptFile } from '../../store/manifests.js';
import type { InputPath } from '../../store/request.js';
import type { Run } from '../../store/runs.js';
import { findInputs } from './find-inputs.js';
import { gather } from './gather.js';

type Files = readonly KeptFile[];

const namesOf = (files: Files): string => someOf([...new Set(files.map(({ name }) => name))]);

/** Adds the files that the job keeps to those that are present, and says which have left the inputs. */
export async function withDeparted(context: StepContext, present: Files): Promise<{ files: Files; notices: string[] }> {
  const { home, run } = context;
  const { keepFiles } = run.request;
  const earlierRuns = home.runs
    .sinceLastCompleted(run)
    .filter(({ status, request }) => status === 'completed' || (keepFiles && request.keepFiles));

  const gone: KeptFile[] = [];
  // Newest first, so that a file's latest version is the one that is kept.
  for (const earlier of earlierRuns) {
    const isForgotten = forgottenSince(home, earlier);
    const hasFailed = earlier.status !== 'completed';
    const lists = [hasFailed ? await inputsAsTheyAreNow(context, earlier) : [], home.manifests.files(earlier.id)];
    if (keepFiles) lists.push(recalledSince(home, earlier));
    for (const files of lists) {
      const missing = missingFrom([...gone, ...present], files, { inAnyRole: hasFailed });
      gone.unshift(...missing.filter((file) => !isForgotten(file)));
    }
  }

  const notices: string[] = [];
  const fate = keepFiles ? 'still counted, from the stored evidence' : 'no longer counted';
  if (gone.length > 0) notices.push(`Gone from the inputs and ${fate}: ${namesOf(gone)}.`);
  const stayed = earlierRuns[0] ? present.filter(forgottenSince(home, earlierRuns[0])) : [];
  if (stayed.length > 0) {
    notices.push(`Forgotten, but in the inputs and so counted: ${namesOf(stayed)}. Remove it, then forget it again.`);
  }
  return { files: keepFiles ? [...gone, ...present] : present, notices };
}

/**
 * The files that are not among `known`, under their own name or another. `inAnyRole` is for a run that failed, since
 * giving a file as the wrong input may be why it did.
 */
function missingFrom(known: Files, files: Files, { inAnyRole }: { inAnyRole: boolean }): KeptFile[] {
  const keysOf = ({ role, name, sha256 }: KeptFile): string[] =>
    inAnyRole ? [name, sha256] : [`${role}:${name}`, `${role}:${sha256}`];
  const keys = new Set(known.flatMap(keysOf));
  return files.filter((file) => !keysOf(file).some((key) => keys.has(key)));
}

/** A failed day's own paths, such as dated ones, are read again: its bad file may be fixed, or its missing one there. */
async function inputsAsTheyAreNow(context: StepContext, failed: Run): Promise<KeptFile[]> {
  const { home, run, signal } = context;
  const placeOf = ({ request }: Run, { path }: InputPath): string => resolve(request.cwd, path);
  const current = new Set(run.request.inputs.map((input) => placeOf(run, input)));
  const inputs: InputPath[] = [];
  for (const input of failed.request.inputs.filter((each) => !current.has(placeOf(failed, each)))) {
    try {
      await findInputs({ ...failed.request, inputs: [input] }, home.path, signal);
      inputs.push(input);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  const found = await findInputs({ ...failed.request, inputs }, home.path, signal);
  return gather(context, found.files, new Set());
}
