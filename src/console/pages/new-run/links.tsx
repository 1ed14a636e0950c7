// The ways back to files that have been dropped, from other pages.

import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { plural } from '../../../core/words.js';
import { useIsOperator } from '../../session.js';
import { followRun, useDraft } from './draft.js';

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
