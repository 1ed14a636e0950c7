import type { Break } from '../../library/breaks/list.js';
import { wordsOf } from '../../reconcile/breaks/catalogue.js';
import { describeDecided } from '../../reconcile/breaks/decisions/text.js';
import { hasEnded } from '../../reconcile/breaks/rules/model.js';
import type { Wire } from '../api.js';
import { tracePath } from '../route.js';
import { plural, time, words } from '../words.js';
import { amountColumn, type GridColumn } from './grid.js';
import { Badge } from './layout.js';

type Column = GridColumn<Wire<Break>>;

/** A break's id always leads to its story, but an order's own id leads there sooner. */
const tracedBy = ({ id, source, subject, kind, change }: Wire<Break>): string =>
  source === 'order' && kind !== 'invalid_id' && !hasEnded(change) ? subject : id;

export const subjectColumn = (run: string): Column => ({
  title: 'About',
  cell: (each) => (
    <>
      <span class="faint">{words(each.source)}</span>{' '}
      <a href={tracePath(run, tracedBy(each))}>{(each.subject === each.order && each.orderNumber) || each.subject}</a>
      {each.subject !== each.order && (each.orderNumber || each.source === 'dispute') && (
        <small> on {each.orderNumber ?? each.parent}</small>
      )}
      {each.records !== null && <span class="faint"> {plural(each.records, 'record')}</span>}
    </>
  ),
});

export const KIND: Column = {
  title: 'Kind',
  cell: ({ kind }) => <span title={`${wordsOf(kind).meaning} ${wordsOf(kind).remedy}`}>{wordsOf(kind).title}</span>,
};

export const REMEDY: Column = {
  title: 'What to do',
  kind: 'prose',
  cell: ({ kind, change, standing, why }) => {
    if (hasEnded(change) || standing === 'accepted') return false;
    if (why === null) return wordsOf(kind).remedy;
    return standing === 'open' ? `${why} ${wordsOf(kind).remedy}` : why;
  },
};

export const AMOUNT: Column = amountColumn<Wire<Break>>('Amount', ({ amount }) => amount);

export const AGE: Column = {
  title: 'Age',
  kind: 'figure',
  cell: ({ ageDays }) => (ageDays === null ? null : plural(ageDays, 'day')),
};

export const STANDING: Column = {
  title: 'Standing',
  cell: ({ change, standing }) => <Badge label={hasEnded(change) ? change : standing} />,
};

export const ACCEPTANCE: Column = {
  title: 'Accepted because',
  kind: 'prose',
  cell: ({ acceptance, standing }) =>
    acceptance && (
      <>
        {acceptance.reason}
        <small>
          {acceptance.by}, {time(acceptance.at)}
          {acceptance.account && `. Written off to ${acceptance.account}`}
          {standing !== 'accepted' && '. The facts have changed since.'}
        </small>
      </>
    ),
};

export const hasNotes = (each: Wire<Break>): boolean =>
  each.notes.length > 0 || each.assignee !== null || each.followUp !== null || describeDecided(each) !== '';

export const NOTES: Column = {
  title: 'Notes',
  kind: 'prose',
  cell: ({ kind, decisions, notes, assignee, followUp }) => (
    <>
      <strong>{describeDecided({ kind, decisions })}</strong>
      {notes.map(({ by, at, text }) => (
        <div key={at} title={time(at)}>
          {by}: {text}
        </div>
      ))}
      <small>
        {[assignee && `Assigned to ${assignee}.`, followUp && `Follow up on ${followUp}.`].filter(Boolean).join(' ')}
      </small>
    </>
  ),
};
