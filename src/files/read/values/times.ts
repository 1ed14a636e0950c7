import { option, words } from '../../../core/phrases.js';
import { type Sql, sql } from '../../../core/sql.js';
import { quoted } from '../../../core/words.js';
import type { DateOrder } from '../options.js';
import { type Inference, matches, proofs, type Question, type Spelling, soleKey } from './spelling.js';
import { inOrder, patternOf, type TimeForm, timeForm } from './time-forms.js';
import { rewritten } from './time-rewrites.js';
import { fromNamedZone, inUtc } from './zones.js';

export interface TimeColumn {
  text: Sql;
  examples: readonly string[];
  /** Examples from the file's other columns of times. */
  neighbours(): readonly string[];
  /** The examples cover the whole column. */
  isSurveyed: boolean;
  /** A date is the day as written, whatever time and zone follow it. */
  kind: 'time' | 'date';
  isTolerant: boolean;
  order: DateOrder | undefined;
  timezone: string | undefined;
  epoch: 'seconds' | 'milliseconds' | undefined;
}

const DATE_LENGTH = 'YYYY-MM-DD'.length;
const ISO_DATE = /^\d{4}-\d\d-\d\d$/;
const ISO_TIME = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?)?$/;
const ISO_SECONDS = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?Z?$/;
const OFFSET = '[+-](?:[01][0-9]|2[0-3])(?::?[0-5][0-9])?';
/** Days since 1899-12-30, from 1954 to 2091: what a spreadsheet writes for a date that lost its format. */
const SERIAL_DAY = '[2-6][0-9]{4}(?:[.,][0-9]+)?';
const IS_SERIAL_DAY = new RegExp(`^${SERIAL_DAY}$`);
const ORDER_REMEDY = words`Give ${option('reading.dateOrder')} day-first, month-first or year-first.`;

/** Spellings whose value is a `TIMESTAMP`: in UTC, or as written if it lacks a zone or the column is of dates. */
export function learnTimes(column: TimeColumn): Inference {
  const { text, kind, isTolerant, epoch } = column;
  const exact = kind === 'date' ? ISO_DATE : ISO_TIME;
  const examples = column.examples.filter((example) => isTolerant || exact.test(example));
  const spellings = epoch ? [sinceEpoch(text, epoch)] : [];
  if (!epoch && examples.some((example) => IS_SERIAL_DAY.test(example))) spellings.push(serialDay(column));

  if (kind === 'date' && examples.some((example) => ISO_DATE.test(example))) spellings.unshift(isoDay(text));
  if (kind === 'date' && !isTolerant) return { spellings };

  const forms = new Map<string, TimeForm>();
  for (const example of withoutRepeatedShapes(examples)) {
    const form = timeForm(example);
    if (form) forms.set(example, form);
  }
  const order = column.order ?? settleOrder(forms, column);
  if (typeof order === 'object') return { question: order };
  for (const [example, form] of distinct(forms)) {
    const format = inOrder(form.format, order);
    if (!format) continue;
    const spelling = ISO_SECONDS.test(example) ? isoSpelling(example, column) : spellingOf({ ...form, format }, column);
    if (!spelling) return { question: zoneQuestion(example, form) };
    spellings.push(spelling);
  }
  return { spellings };
}

/** The digits of an ISO time teach nothing, so one of each shape is enough. */
function withoutRepeatedShapes(examples: readonly string[]): Iterable<string> {
  const shapeOf = (example: string): string =>
    ISO_SECONDS.test(example) ? `${example.length},${example[DATE_LENGTH]},${example.endsWith('Z')}` : example;
  const lastOfShape = new Map<string, string>();
  for (const example of examples) lastOfShape.set(shapeOf(example), example);
  return lastOfShape.values();
}

/** The cast also takes `2024-3-1`, so the day must give its text back. */
function isoDay(text: Sql): Spelling {
  const day = sql`try_cast(${text} AS DATE)`;
  return { fits: sql`strlen(${text}) = 10 AND ${day}::VARCHAR = ${text}`, value: day };
}

function distinct(forms: Map<string, TimeForm>): Iterable<[string, TimeForm]> {
  const keyOf = ([example, form]: [string, TimeForm]): string =>
    [form.format, form.beforeZone, form.offset?.length, form.zoneName, form.rewrites, ISO_SECONDS.test(example)].join();
  return new Map(Array.from(forms, (entry) => [keyOf(entry), entry])).values();
}

function orderProvedBy(example: string): DateOrder | undefined {
  const [first = 0, second = 0] = timeForm(example)?.open ?? [];
  if (Math.min(first, second) > 12 || Math.max(first, second) > 31 || Math.max(first, second) <= 12) return undefined;
  return first > 12 ? 'day-first' : 'month-first';
}

/** Days differ more often than years do, so `26/01/15` beside `26/01/31` is hardly of 2015 and 2031. */
function mayStartWithYear(forms: TimeForm[]): boolean {
  const dates = forms.flatMap(({ format, open }) => (open && format.includes('%y') ? [open] : []));
  const variety = (position: number): number => new Set(dates.map((date) => date[position])).size;
  return dates.every(([first, second, last]) => first > 12 && second <= 12 && last <= 31) && variety(2) > variety(0);
}

function settleOrder(forms: Map<string, TimeForm>, { neighbours, isSurveyed }: TimeColumn): DateOrder | Question {
  const open = [...forms].filter(([, form]) => form.open);
  const [first] = open;
  if (!first) return 'day-first';
  const ask = (example: string, problem: string): Question => ({
    code: 'ambiguous_date',
    example,
    problem,
    remedy: ORDER_REMEDY,
  });
  const isDoubtful = mayStartWithYear(open.map(([, form]) => form));
  const yearless = open.find(([, { format }]) => format.includes(isDoubtful ? '%y' : '-%y'));
  if (yearless) return ask(yearless[0], 'has a two-digit year that could stand first or last');

  const proved = proofs(
    open.map(([example]) => example),
    orderProvedBy,
  );
  const [one = '', other] = proved.values();
  if (other) return ask(other, `has its day and month in the opposite order to ${quoted(one)}`);
  const order = soleKey(proved) ?? soleKey(proofs(neighbours(), orderProvedBy));
  if (order) return order;
  // No country puts the month first between points, and in 01/01 the order makes no difference.
  const ambiguous = open.find(([, form]) => !form.format.includes('%1.') && form.open?.[0] !== form.open?.[1]);
  const isAllPoints = open.every(([, form]) => form.format.includes('%1.'));
  if (isAllPoints || (!ambiguous && isSurveyed)) return 'day-first';
  return ask((ambiguous ?? first)[0], 'could be day-first or month-first, and no other cell settles it');
}

const zoneQuestion = (example: string, { zoneName }: TimeForm): Question => ({
  code: 'ambiguous_zone',
  example,
  problem: `is in ${zoneName}, which is the name of several time zones`,
  remedy: words`Say which with ${option('reading.inputTimezone')}, such as America/Chicago or Asia/Kolkata.`,
});

/** Writers leave out a fraction that is zero, so one may turn up at any row. `LIKE` is far quicker than a pattern. */
function isoSpelling(example: string, { text }: TimeColumn): Spelling {
  const zone = example.endsWith('Z') ? 'Z' : '';
  const shape = `____-__-__${example[DATE_LENGTH]}__:__:__`;
  const withFraction = `${shape.replaceAll('_', '.')}\\.[0-9]+${zone}`;
  return {
    fits: sql`${text} >= '0001' AND CASE WHEN ${text} LIKE ${shape + zone} THEN true ELSE ${matches(text, withFraction)} END`,
    value: sql`try_cast(${text} AS TIMESTAMP)`,
    lacksZone: zone === '',
  };
}

function spellingOf(form: TimeForm, { text, kind, timezone }: TimeColumn): Spelling | undefined {
  const { offset, zoneName } = form;
  const format = form.format + form.beforeZone + (zoneName ?? '');
  const cell = rewritten(text, form.rewrites);
  if (offset) {
    const value =
      kind === 'date'
        ? sql`try_strptime(regexp_replace(${cell}, ${`${OFFSET}$`}, ''), ${format})`
        : inUtc(sql`try_strptime(${cell}, ${`${format}%z`})`);
    return { fits: matches(cell, patternOf(format) + OFFSET), value };
  }
  const fits = matches(cell, patternOf(format));
  const wallTime = sql`try_strptime(${cell}, ${format})`;
  if (kind === 'date' || !zoneName) return { fits, value: wallTime, lacksZone: true };
  const value = fromNamedZone(wallTime, zoneName, timezone);
  return value && { fits, value };
}

function sinceEpoch(text: Sql, unit: 'seconds' | 'milliseconds'): Spelling {
  const [pattern, micros] = unit === 'seconds' ? ['[0-9]{1,11}(?:\\.[0-9]{1,6})?', 1e6] : ['[0-9]{1,14}', 1e3];
  return { fits: matches(text, pattern), value: sql`make_timestamp((${text}::DECIMAL(24, 6) * ${micros})::BIGINT)` };
}

function serialDay({ text }: TimeColumn): Spelling {
  const days = sql`replace(${text}, ',', '.')::DOUBLE`;
  // Fewer than eight decimals of a day cannot tell milliseconds apart.
  const stepMs = sql`CASE WHEN strlen(${text}) < 14 THEN 1000 ELSE 1 END`;
  const wallTime = sql`TIMESTAMP '1899-12-30' + to_milliseconds(round(${days} * 86400000 / ${stepMs}) * ${stepMs})`;
  return { fits: matches(text, SERIAL_DAY), value: wallTime, lacksZone: true };
}
