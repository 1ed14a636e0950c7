const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
/** A larger number that shows only its clock is a date, and a smaller one a length of time such as `36:00:00`. */
const LONGEST_DURATION_DAYS = 1000;
const EPOCH_1900_MS = Date.UTC(1899, 11, 30);
const EPOCH_1904_MS = Date.UTC(1904, 0, 1);
const LAST_SERIAL_DAY = 2_957_003;
/** A spreadsheet keeps this many digits; any more in the file are noise of binary fractions. */
const KEPT_DIGITS = 15;
const PLAIN_INTEGER = new RegExp(`^[1-9][0-9]{0,${KEPT_DIGITS - 1}}$`);

/** What a format shows or does whatever the number. In brackets, only `[h]` and `[s]` are part of a clock. */
const LITERALS = /"[^"]*"|\[(?!h+\]|s+\])[^\]]*\]|[\\_*].|general/gi;

/** How a cell's format shows its number. A count of digits stands for a format such as `00000`. */
export type Display = 'number' | 'date' | 'time' | 'date-time' | number;

function builtInDisplay(id: number): Display {
  const within = (first: number, last: number): boolean => id >= first && id <= last;
  if (id === 22) return 'date-time';
  if (within(18, 21) || within(45, 47) || within(32, 35)) return 'time';
  return within(14, 17) || within(27, 36) || within(50, 58) ? 'date' : 'number';
}

export function displayOf(formatId: number, formatCode: string | undefined): Display {
  if (formatCode === undefined) return builtInDisplay(formatId);
  if (/^00+$/.test(formatCode)) return formatCode.length;
  const symbols = formatCode.replace(LITERALS, '');
  const hasClock = /[hs]/i.test(symbols);
  if (/[yd]/i.test(symbols)) return hasClock ? 'date-time' : 'date';
  return hasClock ? 'time' : 'number';
}

/** A stored number as text that loses nothing: a date in ISO form, any other number in plain digits. */
export function numberText(stored: string, display: Display, countsFrom1904: boolean): string {
  if (display === 'number' && PLAIN_INTEGER.test(stored)) return stored;
  const value = Number(stored);
  if (stored.trim() === '' || !Number.isFinite(value)) return stored;
  if (typeof display === 'string' && display !== 'number' && value >= 0 && value <= LAST_SERIAL_DAY) {
    return dateText(value, display, countsFrom1904);
  }
  if (Math.abs(value) >= 10 ** KEPT_DIGITS) {
    // A last digit that is not zero shows that the number was never rounded.
    if (Number.isSafeInteger(value) && value % 10 !== 0) return String(value);
    return value.toExponential().toUpperCase();
  }
  const text = Number.isInteger(value) ? String(value) : String(Number(value.toPrecision(KEPT_DIGITS)));
  return typeof display === 'number' && /^\d+$/.test(text) ? text.padStart(display, '0') : text;
}

function dateText(serial: number, display: Display, countsFrom1904: boolean): string {
  const ms = Math.round(serial * DAY_MS);
  if (display === 'time' && serial < LONGEST_DURATION_DAYS) return clockText(ms);
  const sinceMidnight = ms % DAY_MS;
  const day = dayText((countsFrom1904 ? EPOCH_1904_MS : EPOCH_1900_MS) + ms - sinceMidnight);
  return display === 'date' && sinceMidnight === 0 ? day : `${day} ${clockText(sinceMidnight)}`;
}

// `toISOString` for each cell would take as long as parsing the sheet.
const padded = (count: number, digits = 2): string => String(Math.floor(count)).padStart(digits, '0');

function dayText(ms: number): string {
  const date = new Date(ms);
  return `${date.getUTCFullYear()}-${padded(date.getUTCMonth() + 1)}-${padded(date.getUTCDate())}`;
}

function clockText(ms: number): string {
  const clock = `${padded(ms / HOUR_MS)}:${padded((ms / MINUTE_MS) % 60)}:${padded((ms / 1000) % 60)}`;
  return ms % 1000 === 0 ? clock : `${clock}.${padded(ms % 1000, 3)}`;
}

const LETTER_A = 'A'.charCodeAt(0);

/** The zero-based column of a reference such as `AB12`. */
export function columnIndex(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= LETTER_A; at++) {
    column = column * 26 + reference.charCodeAt(at) - LETTER_A + 1;
  }
  return column - 1;
}
