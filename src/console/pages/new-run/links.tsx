// The ways into the form from other pages.
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { UploadJobListing } from '../../../server/upload-jobs.js';
import { useApi } from '../../api.js';
import { withQuery } from '../../route.js';
import { useIsOperator } from '../../session.js';
import { plural } from '../../words.js';
import { followRun, useDraft } from './draft.js';

/** Whether this is a job that was made from uploads, and that the reader may add to. */
export function useTakesFiles(name: string | null | undefined): boolean {
  const { data } = useApi<{ jobs: UploadJobListing[] }>(useIsOperator() && name ? '/upload-jobs' : null);
  return data?.jobs.some((job) => job.name === name) ?? false;
}

export function AddFilesLink({ name }: { name: string | null | undefined }): JSX.Element | null {
  if (!useTakesFiles(name)) return null;
  return (
    <a class="button" href={withQuery('/new', { to: name })}>
      Add files
    </a>
  );
}

/** For a run that did not complete. */
export function BackToFilesLink({ run }: { run: string }): JSX.Element | null {
  if (useDraft().run !== run) return null;
  return (
    <a class="button" href="/new">
      Back to the files
    </a>
  );
}

/** Files that were dropped and have not been run must not be forgotten. */
export function WaitingFiles(): JSX.Element | null {
  const { files } = useDraft();
  useEffect(() => void followRun(), []);
  if (!useIsOperator() || files.length === 0) return null;
  return (
    <p class="notice">
      <span>No result has the {plural(files.length, 'file')} that you added yet.</span>
      <a href="/new">Back to the files</a>
    </p>
  );
}
