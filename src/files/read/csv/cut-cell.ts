// Whether a file's very last cell is only the beginning of a value. Each test needs the rest of the column to show
// what a whole one looks like, since an ordinary file may lack its final line end too.

/** A run of digits or of letters, or one other character. */
const PART = /\d+|\p{L}+|./gsu;
const IS_TIME = /^(\d{1,4}([-/.])(\d\d?|\p{L}{3,})\2\d{1,4}(?!\d)|\d\d?:\d\d|\d{1,2}\.? \p{L}{3,}|\p{L}{3,} \d\d?, )/u;
const AMOUNT = /^[^\d]{0,4}\d(?:[\d ,.']*\d)?(?<mark>[.,])(?<decimals>\d\d)$/;
const FEWEST_CODES = 3;
const SHORTEST_CODE = 6;
const SHORTEST_RANDOM_CODE = 10;

/** `others` are filled cells of its column. `wholeDecimals` is how many decimals the row's currency has, if it names one. */
export function isCutShort(cell: string, others: readonly string[], wholeDecimals: number | undefined): boolean {
  if (others.includes(cell)) return false;
  if (others.length === 0) return /^\d{4}-\d\d-(\d?|\d\dT\d?\d?)$/.test(cell);
  const times = others.filter((other) => IS_TIME.test(other));
  if (times.length > others.length / 2) return isCutTime(cell, times);
  if (others.every((other) => AMOUNT.test(other))) return isCutAmount(cell, others, wholeDecimals);
  return isCutWord(cell, others) || isCutCode(cell, others);
}

const partsOf = (text: string): string[] => text.match(PART) ?? [];

const shapeOf = (text: string): string => text.replace(/\p{L}+/gu, 'a').replace(/\d+/g, '9');

function isCutTime(cell: string, times: readonly string[]): boolean {
  const shape = shapeOf(cell);
  const alike = times.filter((time) => shapeOf(time) === shape);
  if (alike.length > 0) return alike.every((time) => endsSooner(cell, time));
  // A word such as "none", or a spreadsheet's day number, is another kind of value.
  if (/^(\p{L}+|\d{5,}(\.\d+)?)$/u.test(cell)) return false;
  const rests = times.map(shapeOf).flatMap((whole) => (whole.startsWith(shape) ? [whole.slice(shape.length)] : []));
  // Writers leave out a fraction of a second that is zero.
  return rests.length > 0 && !(rests.includes('.9') && /:\d\d:\d\d$/.test(cell));
}

/** Of two times of one shape, whether the first has lost some of its last part. */
function endsSooner(cell: string, time: string): boolean {
  const last = partsOf(cell).at(-1) ?? '';
  const whole = partsOf(time).at(-1) ?? '';
  if (last.length >= whole.length || /:\d\d[.,]\d+$/.test(cell)) return false;
  if (!/\d/.test(last)) return whole.startsWith(last) || /^[AP]$/i.test(last);
  const isShortYear = whole.length === 4 && last.length === 2 && last !== whole.slice(0, 2) && !/[+-]\d{4}$/.test(time);
  const isUnpaddedDay = last.length === 1 && [cell, time].some((date) => /^\d{4}\D\d\D\d\d?$/.test(date));
  return !isShortYear && !isUnpaddedDay;
}

function isCutAmount(cell: string, amounts: readonly string[], wholeDecimals: number | undefined): boolean {
  // A spreadsheet drops the zeros at the end of every amount, so only one that kept a zero shows that none are dropped.
  if (!amounts.some((amount) => amount.endsWith('0')) || !/\d[.,]?$/.test(cell)) return false;
  if (/[.,]$/.test(cell)) return true;
  const mark = AMOUNT.exec(amounts[0] ?? '')?.groups?.mark ?? '.';
  const decimals = cell.includes(mark) ? cell.length - cell.lastIndexOf(mark) - 1 : 0;
  return decimals < Math.min(2, wholeDecimals ?? 2);
}

/** Such as `EU` below `EUR`, or `Compl` below several times `Completed`. */
function isCutWord(cell: string, others: readonly string[]): boolean {
  if (!/^[\p{L}_ ]+$/u.test(cell)) return false;
  if (others.every((other) => /^[A-Za-z]{3}$/.test(other))) {
    return others.some((other) => other.startsWith(cell));
  }
  const longer = others.filter((other) => other.startsWith(cell) && /^\p{Ll}/u.test(other.slice(cell.length)));
  return longer.length >= FEWEST_CODES && longer.length > others.length / 2 && new Set(longer).size === 1;
}

/** Such as `ORD-10` below `ORD-1001`, where every id has the same length. */
function isCutCode(cell: string, others: readonly string[]): boolean {
  const [first = ''] = others;
  const isCode = (other: string): boolean => other.length === first.length && /^[\w#/-]*\d[\w#/-]*$/.test(other);
  if (others.length < FEWEST_CODES || cell.length >= first.length || !others.every(isCode)) return false;
  const series = /^\D*/.exec(first)?.[0] ?? '';
  const hasSeries = /\p{L}/u.test(series) && others.every((other) => other.startsWith(series));
  if (hasSeries) return first.length >= SHORTEST_CODE && (cell.startsWith(series) || series.startsWith(cell));
  return first.length >= SHORTEST_RANDOM_CODE && /^\w*\d\w*$/.test(cell);
}
