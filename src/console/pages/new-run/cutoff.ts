const DAY_MS = 86_400_000;
const DAYS_SHORT_OF_MONTH_END = 7;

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
  const monthStart = `${daysAfter(last, DAYS_SHORT_OF_MONTH_END).slice(0, 7)}-01`;
  // Downloads that were made in the first days of a month are for the month before.
  const isNear = monthStart <= today && daysAfter(monthStart, 3) >= last;
  return `${isNear ? monthStart : daysAfter(last, 1)}T00:00`;
}
