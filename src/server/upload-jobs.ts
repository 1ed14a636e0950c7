// A job that was made from uploads is its newest run: that lists its files, which are in the evidence, and its options.
import { InputError } from '../core/errors.js';
import { DEFAULT_JOB } from '../jobs/index.js';
import { type FileSettings, settingsOfFile } from '../reconcile/per-file.js';
import type { Days } from '../reconcile/preview/contents.js';
import { daysOfFiles } from '../reconcile/preview/kept-days.js';
import type { ReconcileSettings, Role } from '../reconcile/settings.js';
import { listingOf } from '../runs/report.js';
import type { Home } from '../store/home.js';
import { isUploadOfItsOwn, type Run } from '../store/runs.js';
import type { Upload } from './uploads.js';

/** What a file of an upload is read as. */
export const UPLOAD_ROLES = ['input', 'orders', 'captures', 'refunds', 'bank'] as const;
export type UploadRole = (typeof UPLOAD_ROLES)[number];

export const roleInRun = (role: UploadRole): Role => role.replace(/s$/, '') as Role;

export interface UploadJobListing {
  name: string;
  /** The run whose files and options it has. */
  run: string;
  cutoff: string | null;
}

/** Its `id` stands wherever an upload's does. */
export interface JobFile extends Upload {
  role: UploadRole;
  settings: FileSettings;
  days: Days | null;
}

export interface UploadJob extends UploadJobListing {
  /** As they were given, without the cutoff. */
  options: object;
  files: JobFile[];
}

const KEPT_ID = /^kept-(?<run>[0-9a-f]+)-(?<position>\d{1,6})$/;

function newestRuns(home: Home): Run<ReconcileSettings>[] {
  const uploaded = home.runs
    .list<ReconcileSettings>({ job: DEFAULT_JOB, status: 'completed' })
    .filter(isUploadOfItsOwn);
  return uploaded.filter((run, index) => uploaded.findIndex(({ series }) => series === run.series) === index);
}

const listed = (run: Run): UploadJobListing => ({
  name: run.request.name ?? '',
  run: run.id,
  cutoff: listingOf(run).cutoff,
});

/** The one that ran last comes first. */
export const uploadJobs = (home: Home): UploadJobListing[] => newestRuns(home).map(listed);

export async function uploadJob(home: Home, name: string, signal: AbortSignal): Promise<UploadJob> {
  const run = newestRuns(home).find(({ request }) => request.name === name);
  if (!run) {
    const problem = `no job named "${name}" was made from uploaded files`;
    throw new InputError({ code: 'unknown_job', problem, remedy: 'Start a new one with all of its files.' });
  }
  const days = await home.tables.withSession((session) => daysOfFiles(home, session, run), signal);
  const files = home.manifests.files(run.id).map(
    ({ name, bytes, role, position }): JobFile => ({
      id: `kept-${run.id}-${position}`,
      name,
      bytes,
      role: UPLOAD_ROLES.find((each) => roleInRun(each) === role) ?? 'input',
      settings: settingsOfFile(run.request.settings.perFile, name),
      days: days[position] ?? null,
    }),
  );
  return { ...listed(run), options: run.request.uploadOptions ?? {}, files };
}

/** The stored copy of a job's file. Nothing if the id is not that of one. */
export async function keptFile(home: Home, id: string): Promise<{ name: string; path: string } | undefined> {
  const { run = '', position } = KEPT_ID.exec(id)?.groups ?? {};
  if (!home.runs.exists(run) || !isUploadOfItsOwn(home.runs.get(run))) return undefined;
  const [file] = home.manifests.files(run, { from: Number(position), to: Number(position) + 1 });
  return file && { name: file.name, path: await home.evidence.open(file) };
}
