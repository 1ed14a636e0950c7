import { badOption } from '../../core/errors.js';

const MAX_DAYS = 36_500;

export function checkDays(flag: string, days: number | undefined): void {
  if (days === undefined || (Number.isInteger(days) && days >= 0 && days <= MAX_DAYS)) return;
  throw badOption(`${flag} cannot be ${days}`, `Give a whole number of days from 0 to ${MAX_DAYS}.`);
}
