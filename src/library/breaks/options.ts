// The options of the functions on breaks. The command line takes its flags from them.

import { isDay } from '../../core/days.js';
import { listOf, mapOf } from '../../core/options/collections.js';
import type { Kind, Schema } from '../../core/options/schema.js';
import { anyText, matching, oneOf, textThat, wholeNumber, yesOrNo } from '../../core/options/values.js';
import { CHANGES, SORTS, STANDINGS } from '../../reconcile/breaks/rules/model.js';
import { WORK_OPTIONS } from '../../runs/job-options.js';
import { MAX_TEXT_LENGTH } from '../decider.js';

/** Its flag also takes several at once, with commas between them. */
const wordList = <Word extends string>(word: Kind<Word>): Kind<Word | readonly Word[], Word[]> => ({
  ...listOf(word),
  fromFlags: (texts) => texts.flatMap((text) => text.split(',')).map((each) => each.trim()),
});

const A_DAY = 'a day, such as 2026-02-15';

const day = textThat(isDay, A_DAY);
const days = wholeNumber(0, 36_500, 'days');
const amount = matching(/^\d{1,14}(\.\d{1,4})?$/, 'an amount such as 12.50');
const writing = textThat(
  (text) => text.trim() !== '' && text.length <= MAX_TEXT_LENGTH,
  `text of at most ${MAX_TEXT_LENGTH} characters`,
);

export const RUN_OPTIONS = {
  ...WORK_OPTIONS,
  job: { kind: anyText, flag: '--job <name>', help: 'Use the current result of the job with this name or id.' },
  run: { kind: anyText, flag: '--run <run>', help: 'Use this run.', defaultInWords: 'the latest reconciliation' },
} as const satisfies Schema;

const heading = 'Choosing breaks:';

export const FILTER_OPTIONS = {
  change: {
    kind: wordList(oneOf(CHANGES)),
    flag: '--change <change>',
    help: 'Take only the breaks that changed in this way.',
    heading,
  },
  standing: {
    kind: wordList(oneOf(STANDINGS)),
    flag: '--standing <standing>',
    help: 'Take the breaks with these standings, and not just the open ones.',
    heading,
  },
  kind: {
    kind: wordList(anyText),
    flag: '--kind <kind>',
    help: 'Take only these kinds, such as unpaid or missing_order.',
    heading,
  },
  currency: { kind: wordList(anyText), flag: '--currency <code>', help: 'Take only these currencies.', heading },
  maxAmount: {
    kind: amount,
    flag: '--max-amount <amount>',
    help: 'Take only the breaks of at most this amount, in the one currency that is given.',
    heading,
  },
  outlook: {
    kind: oneOf(['expected', 'overdue']),
    flag: '--outlook <outlook>',
    help: 'Take only the unpaid orders with this estimate.',
    heading,
  },
  minAgeDays: {
    kind: days,
    flag: '--min-age-days <days>',
    help: 'Take only the breaks that are at least this old.',
    heading,
  },
  maxAgeDays: {
    kind: days,
    flag: '--max-age-days <days>',
    help: 'Take only the breaks that are at most this old.',
    heading,
  },
  search: {
    kind: anyText,
    flag: '--search <text>',
    help: "Take only the breaks with this text in their id, their parent's id or their order's number.",
    heading,
  },
  assignee: {
    kind: writing,
    flag: '--assignee <name>',
    help: 'Take only the breaks that are assigned to this person.',
    heading,
  },
  followUpBy: {
    kind: day,
    flag: '--follow-up-by <day>',
    help: 'Take only the breaks to follow up on this day or earlier.',
    heading,
  },
} as const satisfies Schema;

export const LIST_OPTIONS = {
  ...RUN_OPTIONS,
  sort: { kind: oneOf(SORTS), flag: '--sort <order>', help: 'Sort the list in this order.', defaultInWords: 'largest' },
  limit: {
    kind: wholeNumber(1),
    flag: '--limit <count>',
    help: 'List at most this many breaks.',
    defaultInWords: '20, or all with --json',
  },
  offset: { kind: wholeNumber(0) },
  estimate: {
    kind: yesOrNo,
    flag: '--no-estimate',
    help: 'Skip the estimate of late payments, which reads the whole history.',
  },
  ...FILTER_OPTIONS,
} as const satisfies Schema;

const BY = {
  kind: anyText,
  flag: '--by <name>',
  help: 'Record this name as the person who decides.',
  defaultInWords: 'DAYBOOK_USER, or the login name',
};
const LAST_DECISION = { kind: wholeNumber(0) };

export const ACCEPT_OPTIONS = {
  reason: { kind: anyText, flag: '--reason <text>', help: 'Say why the break can be left.', required: true },
  account: {
    kind: writing,
    flag: '--account <account>',
    help: 'Write the money off to this account at the next close.',
  },
  count: {
    kind: wholeNumber(1),
    flag: '--count <count>',
    help: 'Accept nothing unless there are exactly this many breaks.',
  },
  total: {
    kind: mapOf(amount, 'a currency and an amount, such as EUR=12.50'),
    flag: '--total <currency=amount>',
    help: 'Accept nothing unless the breaks add up to exactly this.',
  },
  by: BY,
  lastDecision: LAST_DECISION,
  ...RUN_OPTIONS,
} as const satisfies Schema;

/** The word that removes an assignee or a day. */
export const NONE = 'none';

export const NOTE_OPTIONS = {
  text: { kind: writing, flag: '--text <text>', help: 'Add this note.' },
  assignee: { kind: writing, flag: '--assignee <name>', help: `Say who is to deal with the break, or "${NONE}".` },
  followUp: {
    kind: textThat((text) => text === NONE || isDay(text), `${A_DAY}, or "${NONE}"`),
    flag: '--follow-up <day>',
    help: `Give the day on which to look at the break again, or "${NONE}".`,
  },
  by: BY,
  lastDecision: LAST_DECISION,
  ...RUN_OPTIONS,
} as const satisfies Schema;

/** Those of `match`, `reject` and `choose`. */
export const INPUT_OPTIONS = {
  reason: { kind: writing, flag: '--reason <text>', help: 'Say how you know.' },
  by: BY,
  lastDecision: LAST_DECISION,
  ...RUN_OPTIONS,
} as const satisfies Schema;

export const UNDO_OPTIONS = {
  reason: { kind: anyText, flag: '--reason <text>', help: 'Say why the decision is taken back.', required: true },
  by: BY,
  ...RUN_OPTIONS,
} as const satisfies Schema;
