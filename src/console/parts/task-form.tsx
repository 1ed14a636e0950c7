import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { post, useAction, type Wire } from '../api.js';
import { onSubmit } from './controls.js';
import { Problem } from './states.js';

interface TaskProps<Result> {
  verb: string;
  path: string;
  body(fields: Record<string, string | undefined>): object;
  fields: ComponentChildren;
  /** `sent` is the body that gave the result. The form may have been edited since. */
  children(result: Wire<Result>, sent: object): ComponentChildren;
}

/** A form for slow work that can be stopped, with its result under it. */
export function TaskForm<Result>({ verb, path, body, fields, children }: TaskProps<Result>): JSX.Element {
  const { result, error, isBusy, start, stop } = useAction<[Wire<Result>, object]>();
  const send = (sent: object): void => start(async (signal) => [await post<Result>(path, sent, signal), sent]);
  // The result is of one run, so it goes when another is chosen.
  useEffect(() => stop, [path]);
  return (
    <div class="stack">
      <form class="task" onSubmit={onSubmit((given) => send(body(given)))}>
        {fields}
        <button type="submit" class="primary" aria-busy={isBusy} disabled={isBusy}>
          {verb}
        </button>
        {isBusy && (
          <button type="button" onClick={stop}>
            Stop
          </button>
        )}
      </form>
      <Problem error={error} />
      {result !== undefined && <div role="status">{children(...result)}</div>}
    </div>
  );
}
