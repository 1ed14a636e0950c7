import { hasCode, InputError } from '../core/errors.js';

export const EXIT = { done: 0, failed: 1, badInput: 2, checkFailed: 3 } as const;

export const EXIT_MEANINGS: Record<keyof typeof EXIT, string> = {
  done: 'The command did its work, whether or not there are breaks.',
  failed: 'It failed or was cancelled. Trying again may help.',
  badInput: 'The command line or a file is wrong. Nothing was published.',
  checkFailed:
    'A check did not hold: that of `--fail-on`, `close --check`, `replay`, `verify` or `doctor`. This is also the status if an expected file is missing, a feed is silent, every order was left out, or stored data is damaged.',
};

export function exitStatusOf(error: unknown): number {
  if (hasCode(error, 'damaged')) return EXIT.checkFailed;
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}
