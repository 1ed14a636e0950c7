import { type DayNumber, dayOf, FRIDAY, isWeekend, MONDAY, onOrAfter, SUNDAY, THURSDAY, weekdayOf } from './days.js';

// The days on which each payment system is closed. They are written here, and come from no library, because a replay
// must count the same days whatever is installed. A change to them is a change to a rule.

/** One year's days, as the calendars name them. */
interface Year {
  number: number;
  easter: DayNumber;
  on(month: number, date: number): DayNumber;
  nthMonday(nth: number, month: number): DayNumber;
  mondayFrom(month: number, date: number): DayNumber;
  /** The day, if this year is the first that has it or a later one. */
  since(firstYear: number, day: DayNumber): DayNumber[];
}

const [MAUNDY_THURSDAY, GOOD_FRIDAY, EASTER_MONDAY, PRAYER_DAY, ASCENSION, WHIT_MONDAY, CORPUS_CHRISTI] = [
  -3, -2, 1, 26, 39, 50, 60,
];

/** The Sunday after the Gregorian calendar's paschal full moon. */
function easterOf(year: number): DayNumber {
  const century = Math.floor(year / 100);
  const lunarYear = year % 19;
  const correction = century - Math.floor(century / 4) - Math.floor((8 * century + 13) / 25);
  const daysToFullMoon = (19 * lunarYear + 15 + correction) % 30;
  const isPulledBack = daysToFullMoon === 29 || (daysToFullMoon === 28 && lunarYear > 10);
  const fullMoon = dayOf(year, 3, 21) + daysToFullMoon - Number(isPulledBack);
  return onOrAfter(fullMoon + 1, SUNDAY);
}

/** A holiday on a weekend is kept on the next weekday that is not one already. */
function movedOffWeekends(holidays: DayNumber[]): DayNumber[] {
  const kept = holidays.filter((day) => !isWeekend(day));
  for (let day of holidays.filter(isWeekend)) {
    while (isWeekend(day) || kept.includes(day)) day++;
    kept.push(day);
  }
  return kept;
}

function federalReserve({ on, since, nthMonday, mondayFrom }: Year): DayNumber[] {
  const fixed = [on(1, 1), ...since(2022, on(6, 19)), on(7, 4), on(11, 11), on(12, 25)];
  return [
    // The Reserve Banks stay open on the Friday before a Saturday holiday.
    ...fixed.map((day) => (weekdayOf(day) === SUNDAY ? day + 1 : day)),
    ...[nthMonday(3, 1), nthMonday(3, 2), mondayFrom(5, 25), nthMonday(1, 9), nthMonday(2, 10)],
    onOrAfter(on(11, 22), THURSDAY),
  ];
}

/** What most of Europe keeps. */
const newYearEasterAndChristmas = ({ on, easter }: Year): DayNumber[] => [
  on(1, 1),
  easter + GOOD_FRIDAY,
  easter + EASTER_MONDAY,
  on(12, 25),
  on(12, 26),
];

const target2 = (year: Year): DayNumber[] => [...newYearEasterAndChristmas(year), year.on(5, 1)];

function england(year: Year): DayNumber[] {
  const { on, nthMonday, mondayFrom } = year;
  const [earlyMay, spring] = [nthMonday(1, 5), mondayFrom(5, 25)];
  const proclaimed: Record<number, DayNumber[]> = {
    2020: [on(5, 8), spring],
    2022: [earlyMay, on(6, 2), on(6, 3), on(9, 19)],
    2023: [earlyMay, on(5, 8), spring],
  };
  const inSpring = proclaimed[year.number] ?? [earlyMay, spring];
  return [...movedOffWeekends(newYearEasterAndChristmas(year)), ...inSpring, mondayFrom(8, 25)];
}

function switzerland(year: Year): DayNumber[] {
  const { on, easter } = year;
  return [...target2(year), on(1, 2), easter + ASCENSION, easter + WHIT_MONDAY, on(8, 1)];
}

function sweden(year: Year): DayNumber[] {
  const { on, easter } = year;
  const midsummerEve = onOrAfter(on(6, 19), FRIDAY);
  return [...target2(year), on(1, 6), easter + ASCENSION, on(6, 6), midsummerEve, on(12, 24), on(12, 31)];
}

/** What Norway, Denmark and Iceland share. */
function westNordic(year: Year): DayNumber[] {
  const { on, easter } = year;
  const moving = [MAUNDY_THURSDAY, ASCENSION, WHIT_MONDAY].map((days) => easter + days);
  return [...newYearEasterAndChristmas(year), ...moving, on(12, 24)];
}

const norway = (year: Year): DayNumber[] => [...westNordic(year), year.on(5, 1), year.on(5, 17)];

function denmark(year: Year): DayNumber[] {
  const { on, easter } = year;
  const prayerDay = year.number < 2024 ? [easter + PRAYER_DAY] : [];
  return [...westNordic(year), ...prayerDay, easter + ASCENSION + 1, on(6, 5), on(12, 31)];
}

function iceland(year: Year): DayNumber[] {
  const { on, nthMonday } = year;
  const firstDayOfSummer = onOrAfter(on(4, 19), THURSDAY);
  return [...westNordic(year), firstDayOfSummer, on(5, 1), on(6, 17), nthMonday(1, 8), on(12, 31)];
}

function poland(year: Year): DayNumber[] {
  const { on, easter, since } = year;
  const fixed = [on(1, 1), on(1, 6), on(5, 1), on(5, 3), on(8, 15), on(11, 1), on(11, 11), on(12, 25), on(12, 26)];
  return [...fixed, ...since(2025, on(12, 24)), easter + EASTER_MONDAY, easter + CORPUS_CHRISTI];
}

function czechia(year: Year): DayNumber[] {
  const { on } = year;
  return [...target2(year), on(5, 8), on(7, 5), on(7, 6), on(9, 28), on(10, 28), on(11, 17), on(12, 24)];
}

function canada({ on, easter, since, nthMonday, mondayFrom }: Year): DayNumber[] {
  const fixed = [on(1, 1), on(7, 1), ...since(2021, on(9, 30)), on(11, 11), on(12, 25), on(12, 26)];
  const mondays = [nthMonday(3, 2), mondayFrom(5, 18), nthMonday(1, 8), nthMonday(1, 9), nthMonday(2, 10)];
  return [...movedOffWeekends(fixed), ...mondays, easter + GOOD_FRIDAY];
}

/** Sydney's, which include the days on which Melbourne is closed too. */
function australia(year: Year): DayNumber[] {
  const { on, nthMonday } = year;
  const proclaimed: Record<number, DayNumber[]> = { 2022: [on(9, 22)], 2026: [on(4, 27)], 2027: [on(4, 26)] };
  return [
    ...movedOffWeekends([...newYearEasterAndChristmas(year), on(1, 26)]),
    ...[on(4, 25), nthMonday(2, 6), nthMonday(1, 8), nthMonday(1, 10)],
    ...(proclaimed[year.number] ?? []),
  ];
}

function japan({ number, on, since, nthMonday }: Year): DayNumber[] {
  // The usual approximation of the equinoxes, which holds from 1980 to 2099.
  const drift = 0.242194 * (number - 1980) - Math.floor((number - 1980) / 4);
  const equinoxes = [on(3, Math.floor(20.8431 + drift)), on(9, Math.floor(23.2488 + drift))];
  const movedForTheOlympics: Record<number, DayNumber[]> = {
    2020: [on(7, 23), on(7, 24), on(8, 10)],
    2021: [on(7, 22), on(7, 23), on(8, 8)],
  };
  const national = [
    ...[on(1, 1), nthMonday(2, 1), on(2, 11), ...since(2020, on(2, 23)), on(4, 29), on(5, 3), on(5, 4), on(5, 5)],
    ...(movedForTheOlympics[number] ?? [nthMonday(3, 7), on(8, 11), nthMonday(2, 10)]),
    ...[...equinoxes, nthMonday(3, 9), on(11, 3), on(11, 23)],
  ];
  const nextFree = (day: DayNumber): DayNumber => (national.includes(day) ? nextFree(day + 1) : day);
  const inPlaceOfSundays = national.filter((day) => weekdayOf(day) === SUNDAY).map(nextFree);
  const betweenTwo = national.filter((day) => national.includes(day + 2)).map((day) => day + 1);
  return [...national, ...inPlaceOfSundays, ...betweenTwo, on(1, 2), on(1, 3), on(12, 31)];
}

const HOLIDAYS = {
  'us-fed': federalReserve,
  target2,
  england,
  switzerland,
  sweden,
  norway,
  denmark,
  iceland,
  poland,
  czechia,
  canada,
  australia,
  japan,
};

export type Calendar = keyof typeof HOLIDAYS;

export function holidaysOf(calendar: Calendar, year: number): DayNumber[] {
  const on = (month: number, date: number): DayNumber => dayOf(year, month, date);
  const mondayFrom = (month: number, date: number): DayNumber => onOrAfter(on(month, date), MONDAY);
  return HOLIDAYS[calendar]({
    number: year,
    easter: easterOf(year),
    on,
    mondayFrom,
    nthMonday: (nth, month) => mondayFrom(month, 7 * nth - 6),
    since: (firstYear, day) => (year >= firstYear ? [day] : []),
  });
}
