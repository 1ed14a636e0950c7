import { userInfo } from 'node:os';
import { badOption } from '../core/errors.js';
import { option, words } from '../core/phrases.js';

/** What every decision takes. */
export interface DecisionOptions {
  reason: string;
  /** Default: `DAYBOOK_USER`, or else the login name. */
  by?: string | undefined;
}

export const MAX_TEXT_LENGTH = 2000;

function checkedText(key: string, text: unknown, remedy: string): string {
  const trimmed = typeof text === 'string' ? text.trim() : '';
  if (trimmed !== '' && trimmed.length <= MAX_TEXT_LENGTH) return trimmed;
  const fault = trimmed === '' ? 'is empty' : `is longer than ${MAX_TEXT_LENGTH} characters`;
  throw badOption(words`${option(key)} ${fault}`, remedy);
}

function loginName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container may run as a user who has no name.
    return undefined;
  }
}

export function whoDecides({ by }: Pick<DecisionOptions, 'by'>): string {
  return checkedText('by', by ?? (process.env.DAYBOOK_USER || loginName()), 'Give the name of whoever decides.');
}

/** `whyWhat` ends the sentence "Say in a few words why…". */
export const checkedReason = (reason: unknown, whyWhat: string): string =>
  checkedText('reason', reason, `Say in a few words why ${whyWhat}.`);

/** Who decides, and why. */
export function whoAndWhy(options: DecisionOptions, whyWhat: string): { by: string; reason: string } {
  const reason = checkedReason(options.reason, whyWhat);
  return { by: whoDecides(options), reason };
}
