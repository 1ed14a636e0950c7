// The commonest decisions, for a page that lists breaks beside other things.
import type { JSX } from 'preact';
import { hasEnded } from '../../reconcile/breaks/rules/model.js';
import { accepting, type DecisionForm, noting, undoing } from './deciding/forms.js';
import { nameOf, type Row } from './deciding/naming.js';
import { FormDialog } from './form-dialog.js';
import type { GridColumn } from './grid.js';

/** A decision that a person has begun to make. */
export interface Deciding {
  form: DecisionForm;
}

function formsFor(each: Row): DecisionForm[] {
  const { change, standing, acceptance } = each;
  if (hasEnded(change)) return [];
  if (standing === 'decided') return [noting([each])];
  if (standing !== 'accepted' || !acceptance) return [noting([each]), accepting([each])];
  return [noting([each]), undoing([acceptance.decision], `the acceptance of ${nameOf(each)}`)];
}

/** The buttons at the end of a break's row. */
export const decisionsColumn = (begin: (deciding: Deciding) => void): GridColumn<Row> => ({
  title: <span class="unseen">Action</span>,
  kind: 'figure',
  cell: (each) =>
    formsFor(each).map((form) => (
      <button
        key={form.button}
        type="button"
        class="small"
        aria-label={`${form.button} ${each.id}`}
        onClick={() => begin({ form })}
      >
        {form.button}
      </button>
    )),
});

interface DialogProps extends Deciding {
  run: string;
  onDecided(): void;
  onClose(): void;
}

export const DecisionDialog = ({ form, run, onDecided, onClose }: DialogProps): JSX.Element => (
  <FormDialog {...form} submit={(typed) => form.record({ run }, typed).then(onDecided)} onClose={onClose}>
    {form.fields?.({ run })}
  </FormDialog>
);
