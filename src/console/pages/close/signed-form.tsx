import type { ComponentChildren, JSX } from 'preact';
import { post, useAction } from '../../api.js';
import { Field, onSubmit } from '../../parts/controls.js';
import { NameField, rememberName } from '../../parts/decider.js';
import { Problem } from '../../parts/states.js';

interface SignedProps {
  verb: string;
  path: string;
  body?: object;
  /** The label of the reason, if one must be given. */
  asksWhy: string | false;
  /** What keeps it from being sent. */
  stoppedBy?: string | false;
  onDone(): void;
  /** The server has refused, so what the page shows may be out of date. */
  onRefusal?(): void;
  children?: ComponentChildren;
}

/** A close or a reopening, which is sealed with a name. */
export function SignedForm({
  verb,
  path,
  body,
  asksWhy,
  stoppedBy,
  onDone,
  onRefusal,
  children,
}: SignedProps): JSX.Element {
  const { start, isBusy, error } = useAction();
  async function send({ by, reason }: Record<string, string | undefined>): Promise<void> {
    await post(path, { ...body, by, reason }).catch((refusal) => {
      onRefusal?.();
      throw refusal;
    });
    rememberName(by);
    onDone();
  }
  return (
    <form class="stack signed" onSubmit={onSubmit((fields) => start(() => send(fields)))}>
      {children}
      {asksWhy && (
        <Field label={asksWhy}>
          <textarea name="reason" rows={2} required />
        </Field>
      )}
      <NameField />
      <Problem error={error} />
      <div class="row">
        <button type="submit" class="primary" aria-busy={isBusy} disabled={isBusy || Boolean(stoppedBy)}>
          {verb}
        </button>
        {stoppedBy && <span class="quiet">{stoppedBy}</span>}
      </div>
    </form>
  );
}
