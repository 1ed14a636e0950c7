import { hasCode, InputError } from '../core/errors.js';

export const EXIT = { done: 0, failed: 1, badInput: 2, checkFailed: 3 } as const;

export function exitStatusOf(error: unknown): number {
  if (hasCode(error, 'damaged')) return EXIT.checkFailed;
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}
