import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Break } from '../../library/breaks/list.js';
import { hasEnded } from '../../reconcile/breaks/rules/model.js';
import { ofRun, post, useAction, type Wire } from '../api.js';
import { plural } from '../words.js';
import { Field, onSubmit } from './controls.js';
import type { GridColumn } from './grid.js';
import { Problem } from './states.js';

type Row = Wire<Break>;
type Typed = Partial<Record<string, string>>;

interface Form {
  button: string;
  about: string;
  path: string;
  fields(first: Row | undefined): JSX.Element;
  request(breaks: Row[], typed: Typed, lastDecision: number | undefined): object;
}

const Reason = (): JSX.Element => (
  <Field label="Reason">
    <textarea name="reason" rows={3} required />
  </Field>
);

/** An emptied field removes what the break had. */
const changed = (typed: string | undefined, before: string | null | undefined): string | undefined =>
  (typed ?? '') === (before ?? '') ? undefined : typed || 'none';

const FORMS = {
  accept: {
    button: 'Accept',
    about: 'An acceptance is sealed into the record. If the facts of a break change, it opens again.',
    path: '/acceptances',
    fields: () => (
      <>
        <Reason />
        <Field label="Account to write it off to (optional)">
          <input name="account" />
        </Field>
      </>
    ),
    request: (breaks, { reason, account }, lastDecision) => ({
      ids: breaks.map(({ id }) => id),
      ...{ reason, account: account || undefined, lastDecision },
    }),
  },
  note: {
    button: 'Note',
    about: 'A note is sealed into the record. The break stays open.',
    path: '/notes',
    fields: (first) => (
      <>
        <Field label="Note">
          <textarea name="text" rows={3} />
        </Field>
        <Field label="Assignee">
          <input name="assignee" defaultValue={first?.assignee ?? ''} />
        </Field>
        <Field label="Follow up on">
          <input name="followUp" type="date" defaultValue={first?.followUp ?? ''} />
        </Field>
      </>
    ),
    request: (breaks, { text, assignee, followUp }, lastDecision) => ({
      ids: breaks.map(({ id }) => id),
      text: text || undefined,
      assignee: changed(assignee, breaks[0]?.assignee),
      followUp: changed(followUp, breaks[0]?.followUp),
      lastDecision,
    }),
  },
  undo: {
    button: 'Undo',
    about: 'This takes the acceptance back. The record keeps both the acceptance and the undo.',
    path: '/undos',
    fields: () => <Reason />,
    request: (breaks, { reason }) => ({ ids: breaks.map((each) => `decision:${each.acceptance?.decision}`), reason }),
  },
} satisfies Record<string, Form>;

/** A decision that a person has begun to make. */
export interface Deciding {
  kind: keyof typeof FORMS;
  breaks: Row[];
}

/** The buttons at the end of a break's row. */
export const decisionsColumn = (begin: (deciding: Deciding) => void): GridColumn<Row> => ({
  title: <span class="unseen">Action</span>,
  kind: 'figure',
  cell: (each) =>
    !hasEnded(each.change) &&
    (['note', each.standing === 'accepted' ? 'undo' : 'accept'] as const).map((kind) => (
      <>
        {' '}
        <button
          type="button"
          class="small"
          aria-label={`${FORMS[kind].button} ${each.id}`}
          onClick={() => begin({ kind, breaks: [each] })}
        >
          {FORMS[kind].button}
        </button>
      </>
    )),
});

interface DialogProps extends Deciding {
  run: string;
  /** Of the list that the person is looking at. */
  lastDecision?: number | undefined;
  onDecided(): void;
  onClose(): void;
}

export function DecisionDialog({ kind, run, breaks, lastDecision, onDecided, onClose }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  const form: Form = FORMS[kind];
  const [first] = breaks;
  const title = `${form.button} ${breaks.length === 1 ? (first?.orderNumber ?? first?.id) : plural(breaks.length, 'break')}`;
  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function decide({ by = '', ...typed }: Typed): Promise<void> {
    await post(ofRun(run, form.path), { ...form.request(breaks, typed, lastDecision), by });
    localStorage.setItem('name', by);
    onDecided();
    dialog.current?.close();
  }
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form class="stack" onSubmit={onSubmit((typed) => action.start(() => decide(typed)))}>
        <h2>{title}</h2>
        <p class="quiet">{form.about}</p>
        {form.fields(first)}
        <Field label="Your name">
          <input name="by" defaultValue={localStorage.getItem('name') ?? ''} autocomplete="name" required />
        </Field>
        <Problem error={action.error} />
        <div class="row end">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={action.isBusy}>
            {form.button}
          </button>
        </div>
      </form>
    </dialog>
  );
}
