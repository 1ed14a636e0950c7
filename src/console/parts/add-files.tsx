import type { JSX } from 'preact';
import type { UploadJobListing } from '../../server/upload-jobs.js';
import { useApi } from '../api.js';
import { withQuery } from '../route.js';
import { useIsOperator } from '../session.js';

/** Whether a further download puts a break right. */
export const lacksFiles = ({ kind }: { kind: string }): boolean => /^(download|statement)_/.test(kind);

/** It shows only if the job was made from uploads, and the reader may add to it. */
export function AddFilesLink({ name, children }: { name: string | null; children?: string }): JSX.Element | null {
  const { data } = useApi<{ jobs: UploadJobListing[] }>(useIsOperator() && name ? '/upload-jobs' : null);
  if (!data?.jobs.some((job) => job.name === name)) return null;
  return (
    <a class="button" href={withQuery('/new', { to: name })}>
      {children ?? 'Add files'}
    </a>
  );
}
