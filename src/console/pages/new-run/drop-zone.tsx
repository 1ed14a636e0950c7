import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Unpacked, Upload } from '../../../server/uploads.js';
import { post } from '../../api.js';
import { Notices, Problem } from '../../parts/states.js';
import { withQuery } from '../../route.js';
import { changeDraft, currentDraft } from './draft.js';

/** Uploads a file into the draft, or each file of an archive. It gives the names of those that hold no data. */
async function addFile(file: File, drop: number): Promise<string[]> {
  const upload = await post<Upload>(withQuery('/uploads', { name: file.name }), file);
  const { files, passedOver } = /\.zip$/i.test(file.name)
    ? await post<Unpacked>(`/uploads/${upload.id}/unpack`)
    : { files: [upload], passedOver: [] };
  const added = files.map((each) => ({ ...each, drop, settings: {} }));
  // The draft is no longer what its last run was made from.
  changeDraft({ files: [...currentDraft().files, ...added], run: undefined });
  return passedOver;
}

/** `onSending` is told of each change in the number of files that are on their way. */
export function DropZone({ onSending }: { onSending(change: number): void }): JSX.Element {
  const [isOver, setIsOver] = useState(false);
  const [errors, setErrors] = useState<Error[]>([]);
  const [passedOver, setPassedOver] = useState<string[]>([]);

  async function add(dropped: File[]): Promise<void> {
    const drop = Date.now();
    setErrors([]);
    setPassedOver([]);
    onSending(dropped.length);
    for (const file of dropped) {
      await addFile(file, drop).then(
        (names) => setPassedOver((earlier) => [...earlier, ...names]),
        (error) => setErrors((earlier) => [...earlier, error]),
      );
      onSending(-1);
    }
  }
  function drag(event: DragEvent): void {
    event.preventDefault();
    setIsOver(event.type === 'dragover');
    if (event.type === 'drop') add([...(event.dataTransfer?.files ?? [])]);
  }
  function choose(input: HTMLInputElement): void {
    add([...(input.files ?? [])]);
    input.value = '';
  }
  return (
    <div class="stack">
      <label class={isOver ? 'drop over' : 'drop'} onDragOver={drag} onDragLeave={drag} onDrop={drag}>
        <input class="unseen" type="file" multiple onChange={(event) => choose(event.currentTarget)} />
        <strong>Drop files here, or choose them</strong>
        <span>CSV, Excel, bank statements, or a ZIP of them</span>
      </label>
      {errors.map((error, index) => (
        <Problem key={index} error={error} />
      ))}
      <Notices notices={passedOver.map((name) => `${name} was passed over: it is not a data file.`)} />
    </div>
  );
}
