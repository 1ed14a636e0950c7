import { type ReconcileStep, RULE_CHANGES, type RuleChange } from './changes.js';

const BOOK_STEPS = ['scope', 'stage', 'classify', 'aggregate'] as const;

/**
 * The steps whose rule changes raise each step's version. Mostly that is the step alone, since its key holds the keys
 * of what it reads. But `scope` picks an earlier `aggregate` to build on, so those two answer for all four steps.
 */
const RAISED_BY = {
  parse: ['parse'],
  scope: BOOK_STEPS,
  stage: ['stage'],
  classify: ['classify'],
  aggregate: BOOK_STEPS,
  settle: ['settle'],
  // It applies the rules of these two steps to find what each order lacks.
  match: ['match', 'stage', 'classify'],
  feeds: ['feeds'],
  breaks: ['breaks'],
} as const satisfies Record<ReconcileStep, readonly ReconcileStep[]>;

export type { RuleChange };

/** Every step had this version in daybook 0.1.0. */
const FIRST_VERSION = 2;

function changesOf(step: ReconcileStep): RuleChange[] {
  const steps: readonly string[] = RAISED_BY[step];
  return RULE_CHANGES.filter((change) => steps.includes(change.step));
}

export const versionOf = (step: ReconcileStep): string => String(FIRST_VERSION + changesOf(step).length);

/** The changes that a reconciliation was made without, given the version of each of its steps. */
export function changesSince(versions: Readonly<Record<string, string>>): RuleChange[] {
  const steps = Object.keys(RAISED_BY) as ReconcileStep[];
  const missed = steps
    .filter((step) => step in versions)
    .flatMap((step) => changesOf(step).slice(Math.max(Number(versions[step]) - FIRST_VERSION, 0)));
  return RULE_CHANGES.filter((change) => missed.includes(change));
}
