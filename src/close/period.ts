import { addDays } from '../core/days.js';
import { badOption } from '../core/errors.js';
import { parseCutoff } from '../core/time.js';

/** A calendar month in a job's zone. Days are written like `2026-01-31`. */
export interface Period {
  /** Such as `2026-01`. */
  name: string;
  firstDay: string;
  lastDay: string;
  /** The first day of the next month. */
  cutoffDay: string;
  /** When that day began, in UTC microseconds. */
  cutoff: bigint;
  timezone: string;
}

export function checkedMonth(text: unknown): string {
  const [, year, month] = /^([1-9]\d{3})[-/.](0?[1-9]|1[0-2])$/.exec(String(text).trim()) ?? [];
  if (year && month) return `${year}-${month.padStart(2, '0')}`;
  throw badOption(`"${text}" is not a month`, 'Write it like 2026-01.');
}

export function addMonths(month: string, months: number): string {
  const date = new Date(`${month}-01T00:00:00Z`);
  date.setUTCMonth(date.getUTCMonth() + months);
  return date.toISOString().slice(0, 7);
}

export function periodOf(name: string, timezone: string): Period {
  const cutoffDay = `${addMonths(name, 1)}-01`;
  const lastDay = addDays(cutoffDay, -1);
  return { name, firstDay: `${name}-01`, lastDay, cutoffDay, cutoff: parseCutoff(cutoffDay, timezone), timezone };
}
