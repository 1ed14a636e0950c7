import { InputError } from '../core/errors.js';
import { words } from '../core/phrases.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import { jobIdOf } from '../store/series.js';

/** Removing a bad file does not help a job that keeps its files, so its error says what does. */
export function withAdviceOnKeptFiles(error: unknown, home: Home, run: Run): unknown {
  if (!run.request.keepFiles || !(error instanceof InputError)) return error;
  const file = home.manifests.files(run.id).find(({ name }) => name === error.fault.at?.file);
  if (!file) return error;
  const quoted = (word: string): string => (/^[\w./-]+$/.test(word) ? word : JSON.stringify(word));
  const command = `daybook forget ${quoted(file.name)} --job ${quoted(jobIdOf(run.series))} --reason TEXT`;
  const advice = `The job keeps this file. Correct it under the same name, or remove it and run: ${command}`;
  return new InputError({
    ...error.fault,
    remedy: words`${error.fault.phrases?.remedy ?? error.fault.remedy}\n${advice}`,
  });
}
