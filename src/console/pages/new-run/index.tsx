import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Upload } from '../../../server/uploads.js';
import { BUILT_IN_NAMES } from '../../../sources/built-in.js';
import { call, post } from '../../api.js';
import { DEFAULT_JOB, JOBS } from '../../jobs.js';
import { ActionButton, startRun } from '../../parts/controls.js';
import { Card, Page } from '../../parts/layout.js';
import { Empty, Loading, Problem } from '../../parts/states.js';
import { withQuery } from '../../route.js';
import { useIsOperator } from '../../session.js';
import type { Sources } from './columns.js';
import { type ChosenFile, FilePreview, type Reading } from './file.js';
import { ReadingOptions, Settings } from './settings.js';

const OTHER_DEMOS = Object.entries(JOBS).filter(([job]) => job !== DEFAULT_JOB);

const removeUpload = (id: string): Promise<unknown> => call(`/uploads/${id}`, { method: 'DELETE', keepalive: true });

function DropZone({ onFiles }: { onFiles(files: File[]): void }): JSX.Element {
  const [isOver, setIsOver] = useState(false);
  function drag(event: DragEvent): void {
    event.preventDefault();
    setIsOver(event.type === 'dragover');
    if (event.type === 'drop') onFiles([...(event.dataTransfer?.files ?? [])]);
  }
  function choose(input: HTMLInputElement): void {
    onFiles([...(input.files ?? [])]);
    input.value = '';
  }
  return (
    <label class={isOver ? 'drop over' : 'drop'} onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <input class="unseen" type="file" multiple onChange={(event) => choose(event.currentTarget)} />
      <strong>Drop files here, or choose them</strong>
      <span>CSV, Excel, JSON Lines or Parquet</span>
    </label>
  );
}

/** No other page can reach these files, and a run has its own links to them, so they would only use up the limit. */
function useRemovalOnLeaving(files: ChosenFile[]): void {
  const latest = useRef(files);
  latest.current = files;
  useEffect(() => {
    function removeAll(): void {
      for (const { id } of latest.current) removeUpload(id).catch(() => {});
    }
    const onHide = (event: PageTransitionEvent): unknown => event.persisted || removeAll();
    addEventListener('pagehide', onHide);
    return () => {
      removeEventListener('pagehide', onHide);
      removeAll();
    };
  }, []);
}

export function Welcome(): JSX.Element {
  const [files, setFiles] = useState<ChosenFile[]>([]);
  const [reading, setReading] = useState<Reading>({});
  const [timezone, setTimezone] = useState(Intl.DateTimeFormat().resolvedOptions().timeZone);
  const [sources, setSources] = useState<Record<string, Sources>>({});
  const [sending, setSending] = useState(0);
  const [errors, setErrors] = useState<Error[]>([]);
  useRemovalOnLeaving(files);
  if (!useIsOperator())
    return <Empty title="A read-only token cannot start a run">Results appear here once there are any.</Empty>;

  async function add(dropped: File[]): Promise<void> {
    setErrors([]);
    setSending((earlier) => earlier + dropped.length);
    for (const file of dropped) {
      await post<Upload>(withQuery('/uploads', { name: file.name }), file).then(
        (upload) => setFiles((earlier) => [...earlier, { ...upload, role: 'input' }]),
        (error) => setErrors((earlier) => [...earlier, error]),
      );
      setSending((earlier) => earlier - 1);
    }
  }
  async function remove(id: string): Promise<void> {
    await removeUpload(id);
    setFiles((earlier) => earlier.filter((file) => file.id !== id));
  }
  const change = (changed: ChosenFile): void =>
    setFiles(files.map((file) => (file.id === changed.id ? changed : file)));

  return (
    <>
      <div class="columns">
        <Card
          title="Use your own files"
          about={`Orders, captures and refunds; exports from ${BUILT_IN_NAMES}; a bank statement. They go no further than this server.`}
        >
          <DropZone onFiles={add} />
        </Card>
        {files.length === 0 && (
          <Card title="Or see it work first" about="A month of a small shop, with every kind of break in it.">
            <div class="stack">
              <div class="row">
                <ActionButton isPrimary work={() => startRun('/demo')}>
                  Run the demo
                </ActionButton>
              </div>
              <p class="quiet">The other jobs have examples too:</p>
              <div class="row">
                {OTHER_DEMOS.map(([job, { title }]) => (
                  <ActionButton key={job} work={() => startRun('/demo', { job })}>
                    {title}
                  </ActionButton>
                ))}
              </div>
            </div>
          </Card>
        )}
      </div>
      {errors.map((error, index) => (
        <Problem key={index} error={error} />
      ))}
      {files.map((file) => (
        <FilePreview
          key={file.id}
          file={file}
          reading={reading}
          timezone={timezone}
          sources={sources[file.role] ?? {}}
          onSources={(chosen) => setSources({ ...sources, [file.role]: chosen })}
          onChange={change}
          onRemove={() => remove(file.id)}
        />
      ))}
      {sending > 0 && <Loading what="Uploading" />}
      {files.length > 0 && <ReadingOptions reading={reading} onChange={setReading} />}
      {files.length > 0 && sending === 0 && (
        <Settings files={files} reading={reading} sources={sources} timezone={timezone} onTimezone={setTimezone} />
      )}
      <datalist id="zones">
        {['UTC', ...Intl.supportedValuesOf('timeZone')].map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}

export const NewRunPage = (): JSX.Element => (
  <Page title="New run" about="Add files, check how they are read, and choose a cutoff.">
    <Welcome />
  </Page>
);
