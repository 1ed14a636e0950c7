// All that has been dropped and chosen for a run. It outlives the page, a reload and a failed run, and goes once its run
// completes.
import { useEffect, useState } from 'preact/hooks';
import type { JobName } from '../../../jobs/index.js';
import type { FileSettings } from '../../../reconcile/per-file.js';
import type { UploadOptions } from '../../../server/api/uploading.js';
import type { LiveRun } from '../../../server/run-view.js';
import type { UploadRole } from '../../../server/upload-jobs.js';
import type { Upload } from '../../../server/uploads.js';
import type { LayoutFile } from '../../../sources/own/layout-file.js';
import { call, ofRun } from '../../api.js';
import { DEFAULT_JOB } from '../../jobs.js';

/** A layout that is being chosen for a file. Its preview shows it, and nothing else uses it until it is confirmed. */
export interface Proposal {
  layout: LayoutFile;
  /** Which of the job's layouts it changes. Null for a new one. */
  index: number | null;
  /** The file would be taken for something else, so it must name this layout. */
  overrides: boolean;
}

export interface DraftFile extends Upload {
  /** Files that came together share it, and never replace one another. */
  drop: number;
  role?: UploadRole | undefined;
  settings: FileSettings;
  proposal?: Proposal | undefined;
  /** Whether it replaces its namesake, once a person has said so. */
  replaces?: boolean;
}

export type DraftOptions = Omit<UploadOptions, 'layouts' | 'cutoff'> & { layouts?: LayoutFile[] };

export interface Draft {
  files: DraftFile[];
  /** The job that the files are added to. Null for a new one. */
  addsTo: string | null;
  job: JobName;
  name: string;
  /** Until one is typed, the files suggest it. */
  cutoff?: string;
  /** Those that were changed here. The others are the job's. */
  options: DraftOptions;
  /** The names of the job's files that are no longer to count. */
  leftOut: string[];
  /** The run that was last started from it. */
  run?: string | undefined;
}

const STORED_AS = 'draft';
const CHANGED = 'daybook:draft';
const LOOK_AGAIN_MS = 1000;
const EMPTY: Draft = { files: [], addsTo: null, job: DEFAULT_JOB, name: 'uploads', options: {}, leftOut: [] };

export const currentDraft = (): Draft => ({ ...EMPTY, ...JSON.parse(localStorage.getItem(STORED_AS) ?? '{}') });

export function changeDraft(changes: Partial<Draft>): void {
  localStorage.setItem(STORED_AS, JSON.stringify({ ...currentDraft(), ...changes }));
  dispatchEvent(new Event(CHANGED));
}

export function useDraft(): Draft {
  const [draft, setDraft] = useState(currentDraft);
  useEffect(() => {
    const update = (): void => setDraft(currentDraft());
    // The second tells of a change in another tab.
    const events = [CHANGED, 'storage'];
    for (const event of events) addEventListener(event, update);
    update();
    return () => {
      for (const event of events) removeEventListener(event, update);
    };
  }, []);
  return draft;
}

export const changeOptions = (changes: DraftOptions): void =>
  changeDraft({ options: { ...currentDraft().options, ...changes } });

export const changeFile = (id: string, changes: Partial<DraftFile>): void =>
  changeDraft({ files: currentDraft().files.map((file) => (file.id === id ? { ...file, ...changes } : file)) });

/** One that the server is not told of goes by itself after a day. */
const removeUpload = (id: string): Promise<unknown> => call(`/uploads/${id}`, { method: 'DELETE' }).catch(() => {});

export function removeFiles(ids: readonly string[]): void {
  changeDraft({ files: currentDraft().files.filter(({ id }) => !ids.includes(id)) });
  for (const id of ids) removeUpload(id);
}

export function discardDraft(): void {
  for (const { id } of currentDraft().files) removeUpload(id);
  localStorage.removeItem(STORED_AS);
  dispatchEvent(new Event(CHANGED));
}

/** The files stay, and take that job's layouts and settings. */
export function chooseJob(addsTo: string | null): void {
  const { files, addsTo: before } = currentDraft();
  if (addsTo === before) return;
  const undecided = files.map(({ proposal, settings: { layout, ...settings }, ...file }) => ({ ...file, settings }));
  changeDraft({ addsTo, job: DEFAULT_JOB, files: undecided, options: {}, leftOut: [] });
}

/** Discards the draft if its run completes, whichever page is shown by then. */
export async function followRun(): Promise<void> {
  const { run } = currentDraft();
  if (!run) return;
  const { status } = await call<LiveRun>(ofRun(run)).catch(() => ({ status: undefined }));
  if (currentDraft().run !== run) return;
  if (status === 'completed') discardDraft();
  if (status === 'running') setTimeout(followRun, LOOK_AGAIN_MS);
}
