import type { RuleChange } from './versions.js';

/**
 * Every change to the rules of `reconcile` that can alter a result. An entry raises its step's version, so that no
 * checkpoint outlives the rules that made it, and a replay quotes it. Add at the end; never edit a released entry.
 */
export const RULE_CHANGES: readonly RuleChange[] = [
  // { step: 'classify', release: '0.2.0', rule: 'A cancelled order owes nothing.' },
];
