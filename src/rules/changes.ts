import type { RuleChange } from './versions.js';

/**
 * Every change to the rules of `reconcile` that can alter a result. An entry raises its step's version, so that no
 * checkpoint outlives the rules that made it, and a replay quotes it. Add at the end; never edit a released entry.
 */
export const RULE_CHANGES: readonly RuleChange[] = [
  {
    step: 'parse',
    release: '0.2.0',
    rule: 'Outside typed feeds, an id may have letters of any script, spaces and slashes, and its # is dropped.',
  },
  { step: 'parse', release: '0.2.0', rule: 'An intact id column stands in for one that a spreadsheet has rounded.' },
  {
    step: 'parse',
    release: '0.2.0',
    rule: 'A bank line without a sign is a credit only if the statement shows that it is.',
  },
  {
    step: 'settle',
    release: '0.2.0',
    rule: 'A credit whose text points to someone else matches no payout by its amount.',
  },
  { step: 'feeds', release: '0.2.0', rule: 'A feed that was never given, or had not begun, is not silent.' },
  { step: 'parse', release: '0.2.0', rule: 'A last row with no line end is left out if its last cell was cut short.' },
  { step: 'parse', release: '0.2.0', rule: 'If every refund in a mapped file is negative, that is their sign.' },
];
