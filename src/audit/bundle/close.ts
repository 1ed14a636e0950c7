// A bundle of a close is a bundle of its run, with the month's files, its postings and all that it continues from.
import { mkdir, readdir } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { checkedMonth } from '../../close/period.js';
import { postingsOf } from '../../close/stored.js';
import { writeClose } from '../../close/write.js';
import { InputError } from '../../core/errors.js';
import { option, words } from '../../core/phrases.js';
import type { AuditOptions } from '../../runs/options.js';
import { type Close, closesBefore, standingCloses } from '../../store/closes.js';
import type { Home } from '../../store/home.js';
import { jobIdOf } from '../../store/series.js';

/** The close of a month that has not been reopened. */
export function closeToBundle(home: Home, period: string, job: string | undefined): Close {
  const month = checkedMonth(period);
  const series = new Set(home.decisions.list({ kind: 'close', subject: month }).map((close) => close.series));
  const closes = [...series]
    .filter((each) => job === undefined || jobIdOf(each) === job)
    .flatMap((each) => standingCloses(home.decisions, each).filter(({ subject }) => subject === month));
  const [close, another] = closes;
  if (close && !another) return close;
  if (!close) {
    const remedy = `Close it with "daybook close ${month}". "daybook periods" lists the months.`;
    throw new InputError({ code: 'not_closed', problem: `${month} is not closed${job ? ` for ${job}` : ''}`, remedy });
  }
  const jobs = closes.map((each) => jobIdOf(each.series)).join(', ');
  const remedy = words`Choose one with ${option('job')}.`;
  throw new InputError({ code: 'bad_option', problem: `several jobs have closed ${month}: ${jobs}`, remedy });
}

/** The hashes of the postings of a close and of all before it. Each is unpacked, or else this throws. */
export async function postingsBehind(home: Home, close: Close): Promise<string[]> {
  const closes = [...closesBefore(home.decisions, close), close];
  await postingsOf(home, closes);
  return closes.map(({ details }) => details.postings);
}

/** Writes a close's files into a scratch folder, and gives the path of each under its name. */
export async function filesOfClose(home: Home, close: Close, options: AuditOptions): Promise<Map<string, string>> {
  const folder = home.workspaces.scratchFile();
  await mkdir(folder);
  await writeClose(home, close, folder, { signal: options.signal, onNotice: options.onNotice });
  const found = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = found.filter((each) => each.isFile()).map((each) => join(each.parentPath, each.name));
  return new Map(paths.sort().map((path) => [relative(folder, path).replaceAll(sep, '/'), path]));
}
