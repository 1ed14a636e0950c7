import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { hasCode } from '../../../core/errors.js';
import { useAction } from '../../api.js';
import { NameField, rememberName, useDecider } from '../decider.js';
import { FormDialog, type Typed } from '../form-dialog.js';
import { KeyButton } from '../keys.js';
import { Problem } from '../states.js';
import { type DecisionForm, type Recorded, type Seen, undoing } from './forms.js';

type Decide = (form: DecisionForm, follow?: Follow) => void;

/** What to do once a decision is recorded, and if it is then taken straight back. */
interface Follow {
  afterwards?(recorded: Recorded): void;
  ifUndone?(): void;
}

interface Desk {
  decide: Decide;
  /** The open form, and what the last decision did. The page puts it anywhere. */
  view: JSX.Element;
}

/** How a page takes decisions: one at a time, each followed by a line that says what was done and offers to undo it. */
export function useDesk(seen: Seen, onRecorded: (recorded: Recorded) => void): Desk {
  const name = useDecider();
  const [open, setOpen] = useState<{ form: DecisionForm; follow: Follow; lastDecision: Seen['lastDecision'] }>();
  const [last, setLast] = useState<Recorded & Follow>();
  const sending = useAction();
  // A second press can come before the page has drawn itself again.
  const isSending = useRef(false);

  async function record(form: DecisionForm, follow: Follow, typed: Typed, lastDecision?: number): Promise<void> {
    const recorded = await form.record({ run: seen.run, lastDecision }, typed);
    if (open) rememberName(typed.by);
    setLast({ ...recorded, ...follow });
    onRecorded(recorded);
    follow.afterwards?.(recorded);
  }

  const decide: Decide = (form, follow = {}) => {
    if (isSending.current) return;
    // If the name was refused, the next try asks for another.
    const needsForm = form.fields !== undefined || name === undefined || hasCode(sending.error, 'name_taken');
    sending.stop();
    if (needsForm) return setOpen({ form, follow, lastDecision: seen.lastDecision });
    isSending.current = true;
    sending.start(() =>
      record(form, follow, { by: name }, seen.lastDecision).finally(() => {
        isSending.current = false;
      }),
    );
  };

  function dismiss(): void {
    sending.stop();
    setLast(undefined);
  }
  const undo = ({ decisions, ifUndone }: Recorded & Follow): void =>
    decide(undoing(decisions, 'your last decision', 'Taken back straight away'), { afterwards: ifUndone });

  const view = (
    <>
      {open && (
        <FormDialog
          {...open.form}
          submit={(typed) => record(open.form, open.follow, typed, open.lastDecision)}
          onClose={() => setOpen(undefined)}
        >
          {open.form.fields?.(seen)}
          <NameField />
        </FormDialog>
      )}
      <div class="afloat" role="status">
        {(last || sending.error) && (
          <div class="toast done">
            {sending.error ? <Problem error={sending.error} /> : <span>{last?.said}</span>}
            {!sending.error && last && last.decisions.length > 0 && (
              <KeyButton shortcut="U" onClick={() => undo(last)}>
                Undo
              </KeyButton>
            )}
            <button type="button" onClick={dismiss}>
              Dismiss
            </button>
          </div>
        )}
      </div>
    </>
  );
  return { decide, view };
}
