import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useAction } from '../api.js';
import { onSubmit } from './controls.js';
import { Problem } from './states.js';

export type Typed = Partial<Record<string, string>>;

interface DialogProps {
  title: string;
  about: string;
  button: string;
  children: ComponentChildren;
  submit(typed: Typed): Promise<void>;
  onClose(): void;
}

/** It stays open, with what was typed, until the server has taken that. */
export function FormDialog({ title, about, button, children, submit, onClose }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function send(typed: Typed): Promise<void> {
    await submit(typed);
    dialog.current?.close();
  }
  return (
    <dialog ref={dialog} class="form-dialog" aria-label={title} onClose={onClose}>
      <form class="stack" onSubmit={onSubmit((typed) => action.start(() => send(typed)))}>
        <h2>{title}</h2>
        <p class="quiet">{about}</p>
        {children}
        <footer class="row">
          <Problem error={action.error} />
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" aria-busy={action.isBusy} disabled={action.isBusy}>
            {button}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
