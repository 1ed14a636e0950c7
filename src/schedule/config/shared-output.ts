import { resolve, sep } from 'node:path';

interface Writer {
  name: string;
  folder: string;
  out?: string | undefined;
}

/** One day's `{yesterday}` is another's `{date}`. The last separator keeps `results-us` from lying in `results`. */
const placeOf = (folder: string, out: string): string => resolve(folder, out.replaceAll('{yesterday}', '{date}')) + sep;

/** The first job whose `out` is, holds or lies in an earlier job's, and what is wrong with it. */
export function findSharedOutput(jobs: readonly Writer[]): { name: string; problem: string } | undefined {
  const writers = jobs.flatMap(({ name, folder, out }) => (out ? [{ name, place: placeOf(folder, out) }] : []));
  for (const [index, { name, place }] of writers.entries()) {
    const other = writers.slice(0, index).find((each) => each.place.startsWith(place) || place.startsWith(each.place));
    if (other?.place === place) return { name, problem: `job ${other.name} writes to the same folder` };
    if (other) return { name, problem: `of this folder and that of job ${other.name}, one lies in the other` };
  }
  return undefined;
}
