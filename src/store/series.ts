// A series is how the store names a job: `name:` and its name, or `paths:` and a hash of its first run's input paths.
import { resolve } from 'node:path';
import { hashJson } from './files.js';
import { isObjectUrl, type RunRequest } from './request.js';

const ID_LENGTH = 8;

export const namedSeries = (name: string): string => `name:${name}`;

/** The series that a run starts in. Without a name, its manifest step may find that it continues another. */
export function seriesOf({ job, name, cwd, inputs }: RunRequest): string {
  if (name !== undefined) return namedSeries(name);
  const placeOf = (path: string): string => (isObjectUrl(path) ? path : resolve(cwd, path));
  const paths = new Set(inputs.map((input) => `${input.role}:${input.name ?? placeOf(input.path)}`));
  return `paths:${hashJson([job, [...paths].sort()]).slice(0, 16)}`;
}

/** What people call a job, and give to `--job`: its name, or else a short id. */
export function jobIdOf(series: string): string {
  const id = series.slice(series.indexOf(':') + 1);
  return series.startsWith('name:') ? id : id.slice(0, ID_LENGTH);
}
