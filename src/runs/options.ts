import { badOption } from '../core/errors.js';
import type { HomeOptions } from './with-home.js';

/** What every auditing function takes. */
export interface AuditOptions extends HomeOptions {
  /** Stops the work. Nothing is left half done. */
  signal?: AbortSignal | undefined;
  /** Called with news that is not a result, such as a damaged checkpoint being rebuilt. */
  onNotice?: ((message: string) => void) | undefined;
}

export function checkedSeal(text: string): string {
  const seal = text.trim().toLowerCase();
  if (/^[0-9a-f]{64}$/.test(seal)) return seal;
  const remedy = "Give all 64 characters, as a run's summary prints them.";
  throw badOption(`"${text}" is not a seal`, remedy);
}
