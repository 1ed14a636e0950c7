import { expect, expectTypeOf, test } from 'vitest';
import { BREAK_KINDS, type BreakKind, wordsOf } from '../../src/reconcile/breaks/catalogue.js';
import type { ExceptionReason } from '../../src/reconcile/rows.js';

test('no two kinds have one title, and each reason for an exception is a kind or is known to be no break', () => {
  const titles = Object.values(BREAK_KINDS).map(({ title }) => title);
  expect(new Set(titles).size).toBe(titles.length);
  type NoBreak = 'not_yet_received' | 'not_yet_posted' | 'unmatched_capture_order';
  expectTypeOf<Exclude<ExceptionReason, BreakKind>>().toEqualTypeOf<NoBreak>();
});

test('a kind that only another version knows is shown by its name', () => {
  expect(wordsOf('paid_in_shells').title).toBe('paid in shells');
});
