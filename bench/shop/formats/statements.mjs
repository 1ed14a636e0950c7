import { DAY, during, isWeekend, JANUARY } from '../calendar.mjs';
import { sum } from '../luck.mjs';

/** Divides a bank's lines into one statement for each weekday, with or without lines. */
export function dailyStatements(lines, { start, end }) {
  const statements = [];
  let opening = lines[0].balance - lines[0].amount;
  for (let day = start; day < end; day += DAY) {
    if (isWeekend(day)) continue;
    const booked = during(lines, { start: day, end: day + DAY });
    const closing = opening + sum(booked, ({ amount }) => amount);
    statements.push({ day, number: weekdaysUpTo(day), opening, closing, lines: booked });
    opening = closing;
  }
  return statements;
}

function weekdaysUpTo(last) {
  let count = 0;
  for (let day = JANUARY; day <= last; day += DAY) count += isWeekend(day) ? 0 : 1;
  return count;
}
