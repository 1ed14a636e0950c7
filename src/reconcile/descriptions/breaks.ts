// The table of breaks, and the standings and changes that a break can have.
import { CURRENCY, ORDER_NUMBER, type TableDescription } from '../../core/descriptions.js';
import type { CHANGES, STANDINGS } from '../breaks/rules/model.js';
import type { BreakRow } from '../rows.js';

/** The first that applies decides. */
export const STANDING_MEANINGS: Record<(typeof STANDINGS)[number], string> = {
  accepted: 'Somebody accepted the break as it is.',
  decided: 'Somebody has settled it by hand since the run. The next run takes that decision in.',
  carried_in: 'It belongs before the day on which the books begin, which `--from` gives.',
  not_due: 'The customer still has time to pay, as `--terms` says.',
  waiting: 'It waits for a file, and is counted under the break about that file.',
  small: "Its amount is at most its currency's `--tolerance`.",
  young: 'It is younger than `--grace-days`.',
  open: 'It needs a person.',
};

export const CHANGE_MEANINGS: Record<(typeof CHANGES)[number], string> = {
  new: 'The break was not there at the earlier cutoff, or it was not open then and is now.',
  persisting: 'It was there already, perhaps with another kind or amount.',
  resolved: 'It was there, and has been put right.',
  gone: 'It was there, and its records have left the inputs.',
};

export const BREAKS_TABLE: TableDescription<BreakRow> = {
  about:
    'It has a row for each break that stood at the cutoff, with the decisions that the run knew. The open breaks come first, largest first.',
  columns: {
    id: "The break's id, such as `order:1001`. It stays the same while the kind and the amount change.",
    order_number: ORDER_NUMBER,
    kind: 'What is wrong, as one of the [kinds of break](breaks.md).',
    currency: CURRENCY,
    amount_minor: 'The money that is concerned. Each kind says what that is.',
    since: 'When the break began.',
    age_days: 'The whole days from then to the cutoff.',
    standing: 'Whether it is open, as one of the [standings](breaks.md#standings).',
    change: "Whether it is `new` or `persisting` since the job's earlier cutoff.",
    assignee: 'Who is to deal with it.',
    follow_up: 'The day on which to look at it again.',
    note: 'The latest note on it.',
    accepted_by: 'Who accepted it, if that acceptance still holds.',
    accepted_reason: 'Why it was accepted.',
    account: 'The account to which the acceptance writes it off.',
    source: 'The first part of its id, such as `order` or `payout`.',
    subject: 'The rest of its id.',
    parent_id: 'The record that it names, such as the order of a payment.',
    suggestions: 'The orders that a likely match may be for, with the reasons.',
    why: 'Why it is carried in, not due or waiting. For a download, it says what that lacks.',
    waits_for: 'The break under which it waits.',
  },
};
