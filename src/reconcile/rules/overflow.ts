import { InputError, messageOf } from '../../core/errors.js';

/** Turns DuckDB's error for a sum that is too large into one for the user. Any other error passes through. */
export function explainOverflow(error: unknown): never {
  if (!/INT128.*out of range|Overflow in (addition|subtraction) of INT64/.test(messageOf(error))) throw error;
  throw new InputError({
    code: 'sum_too_large',
    problem: 'a total is past 9,223,372,036,854,775,807 minor units, the most that the results can hold exactly',
    remedy: 'Check that the amounts are in minor units, or reconcile fewer records at a time.',
  });
}
