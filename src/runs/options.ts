import { badOption } from '../core/errors.js';
import type { HomeOptions } from './with-home.js';

/** What every auditing function takes. */
export interface AuditOptions extends HomeOptions {
  /** Stops the work. Nothing is left half done. */
  signal?: AbortSignal | undefined;
  /** Called with news that is not a result, such as a damaged checkpoint being rebuilt. */
  onNotice?: ((message: string) => void) | undefined;
}

export function checkedCount(name: string, value: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  const remedy = `Give a whole number from 1 ${most === Number.MAX_SAFE_INTEGER ? 'up' : `to ${most}`}.`;
  throw badOption(`${name} cannot be ${value}`, remedy);
}

export function checkedChoice<Choice extends string>(flag: string, value: Choice, choices: readonly Choice[]): Choice {
  if (choices.includes(value)) return value;
  throw badOption(`${flag} cannot be "${value}"`, `Choose one of ${choices.join(', ')}.`);
}

export function checkOptionNames(given: readonly string[], known: readonly string[]): void {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw badOption(`there is no option named "${unknown}"`, `The options are ${known.join(', ')}.`);
}

export function checkedSeal(text: string): string {
  const seal = text.trim().toLowerCase();
  if (/^[0-9a-f]{64}$/.test(seal)) return seal;
  const remedy = "Give all 64 characters, as a run's summary prints them.";
  throw badOption(`"${text}" is not a seal`, remedy);
}
