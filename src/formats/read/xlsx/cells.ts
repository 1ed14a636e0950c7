const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** A larger number that shows only its clock is a date, and a smaller one a length of time such as `36:00:00`. */
const LONGEST_DURATION_DAYS = 1000;
const EPOCH_1900_MS = Date.UTC(1899, 11, 30);
const EPOCH_1904_MS = Date.UTC(1904, 0, 1);
const LAST_SERIAL_DAY = 2_957_003;
/** A spreadsheet keeps this many digits; any more in the file are noise of binary fractions. */
const KEPT_DIGITS = 15;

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
  const symbols = formatCode.replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|general/gi, '');
  const hasClock = /[hs]/i.test(symbols);
  if (/[yd]/i.test(symbols)) return hasClock ? 'date-time' : 'date';
  return hasClock ? 'time' : 'number';
}

/** A stored number as text that loses nothing: a date in ISO form, any other number in plain digits. */
export function numberText(stored: string, display: Display, countsFrom1904: boolean): string {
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
  const epoch = countsFrom1904 ? EPOCH_1904_MS : EPOCH_1900_MS;
  const [day = '', fullClock = ''] = new Date(epoch + Math.round(serial * DAY_MS)).toISOString().split('T');
  const clock = fullClock.replace(/(\.000)?Z$/, '');
  if (display === 'time' && serial < LONGEST_DURATION_DAYS) {
    const hours = Math.floor(Math.round(serial * DAY_MS) / HOUR_MS);
    return String(hours).padStart(2, '0') + clock.slice('00'.length);
  }
  return display === 'date' && clock === '00:00:00' ? day : `${day} ${clock}`;
}

/** The format writes control characters as `_x000D_`. */
export const unescaped = (text: string): string =>
  text.includes('_x')
    ? text.replace(/_x([0-9A-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;

/** The zero-based column of a reference such as `AB12`. */
export function columnIndex(reference: string): number {
  let column = 0;
  for (const letter of reference) {
    if (letter < 'A') break;
    column = column * 26 + letter.charCodeAt(0) - 64;
  }
  return column - 1;
}
