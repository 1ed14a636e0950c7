import { addDays } from '../../../core/days.js';

/** The first or last row of a month's downloads may be this far inside it. */
const NEAR_DAYS = 7;
/** Downloads that were made this soon after a month's end are for that month. */
const DAYS_INTO_NEXT = 3;

/** The end of the month near which the files end, or else the end of their last day. It is never in the future. */
export function suggestedCutoff(lastDays: readonly string[]): string {
  const today = new Intl.DateTimeFormat('en-CA').format(new Date());
  const last = lastDays
    .filter((day) => day < today)
    .toSorted()
    .at(-1);
  if (last === undefined) return `${today}T00:00`;
  const monthStart = `${addDays(last, NEAR_DAYS).slice(0, 7)}-01`;
  const isNear = monthStart <= today && addDays(monthStart, DAYS_INTO_NEXT) >= last;
  return `${isNear ? monthStart : addDays(last, 1)}T00:00`;
}

/**
 * The day on which the files begin, or the first of its month if that is near. No row of theirs is earlier, so only
 * what they say of the time before is carried in.
 */
export function suggestedBeginning(firstDays: readonly string[], cutoff: string): string | undefined {
  const [first] = firstDays.toSorted();
  if (first === undefined || first >= cutoff.slice(0, 10)) return undefined;
  const monthStart = `${first.slice(0, 7)}-01`;
  return addDays(monthStart, NEAR_DAYS) > first ? monthStart : first;
}
