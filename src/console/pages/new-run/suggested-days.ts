const DAY_MS = 86_400_000;
/** The first or last row of a month's downloads may be this far inside it. */
const NEAR_DAYS = 7;
/** Downloads that were made this soon after a month's end are for that month. */
const DAYS_INTO_NEXT = 3;

const daysAfter = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** The end of the month near which the files end, or else the end of their last day. It is never in the future. */
export function suggestedCutoff(lastDays: readonly string[]): string {
  const today = new Intl.DateTimeFormat('en-CA').format(new Date());
  const last = lastDays
    .filter((day) => day < today)
    .toSorted()
    .at(-1);
  if (last === undefined) return `${today}T00:00`;
  const monthStart = `${daysAfter(last, NEAR_DAYS).slice(0, 7)}-01`;
  const isNear = monthStart <= today && daysAfter(monthStart, DAYS_INTO_NEXT) >= last;
  return `${isNear ? monthStart : daysAfter(last, 1)}T00:00`;
}

/**
 * The day on which the files begin, or the first of its month if that is near. No row of theirs is earlier, so only
 * what they say of the time before is carried in.
 */
export function suggestedBeginning(firstDays: readonly string[], cutoff: string): string | undefined {
  const [first] = firstDays.toSorted();
  if (first === undefined || first >= cutoff.slice(0, 10)) return undefined;
  const monthStart = `${first.slice(0, 7)}-01`;
  return daysAfter(monthStart, NEAR_DAYS) > first ? monthStart : first;
}
